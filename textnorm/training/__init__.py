"""`textnorm train`."""
