"""Drafts a spec from a data file."""
