"""The tasks that are more than a grammar: text steps, learned models and gene variants."""
