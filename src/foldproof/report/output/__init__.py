"""One document, written as HTML, as Word and as CSV tables."""
