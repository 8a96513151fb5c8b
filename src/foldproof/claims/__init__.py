"""Tests a paper's printed numbers."""
