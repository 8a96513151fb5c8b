"""Reads, derives and simulates tables."""
