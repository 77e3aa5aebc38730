"""The homophones task for the Ge'ez script. This is no language of its own."""
