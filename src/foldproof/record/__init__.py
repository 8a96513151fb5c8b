"""The versioned record of what was observed."""
