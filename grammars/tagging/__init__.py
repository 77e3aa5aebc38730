"""Trains the tagger that a language's clause patterns use. docs/clauses.md describes it."""
