"""English, in American conventions."""
