"""The script task for languages in Arabic letters. This is no language of its own."""
