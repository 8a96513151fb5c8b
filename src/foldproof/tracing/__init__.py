"""Runs someone else's script and records what it does."""
