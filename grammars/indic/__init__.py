"""The script task for the Brahmic scripts. This is no language of its own."""
