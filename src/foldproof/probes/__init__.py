"""Data scans, contracts and replays, for both producers of a record."""
