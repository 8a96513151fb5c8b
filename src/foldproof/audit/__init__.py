"""Judges a record."""
