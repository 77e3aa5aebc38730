"""Reading users' files, and writing results so that nothing is lost."""
