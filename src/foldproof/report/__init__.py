"""Renders a record and its findings."""
