"""English, in British conventions."""
