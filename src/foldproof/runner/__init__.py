"""Executes a spec and records what each step was handed."""
