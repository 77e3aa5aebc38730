"""Tasks that need no language."""
