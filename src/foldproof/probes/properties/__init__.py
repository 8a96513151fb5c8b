"""Leakage as information flow: change what must not matter, replay, and compare."""
