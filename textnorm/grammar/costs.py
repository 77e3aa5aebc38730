"""Costs that order whole families of rules. They lie further apart than any evidence from context can reach."""

CERTAIN = 0
SPECIFIC = 300
USUAL = 600
LAST_RESORT = 900
