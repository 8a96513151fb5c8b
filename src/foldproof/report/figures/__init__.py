"""Charts as plain data, and the code that draws them."""
