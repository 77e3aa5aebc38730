"""Sources of the bundled grammars: a folder for each language, and `common` for what they share."""
