"""The names that the first release's grammars imported, on top of `textnorm.grammar`. New grammars do not need them."""
