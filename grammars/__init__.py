"""Sources of the bundled grammars: a folder for each language."""
