"""The versioned protocol format."""
