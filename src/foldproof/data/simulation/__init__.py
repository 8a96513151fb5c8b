"""Generated stand-ins for data that cannot be at hand."""
