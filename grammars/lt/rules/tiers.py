"""Costs that order whole families of rules. They lie further apart than any evidence from context can reach."""

CERTAIN = 0
SPECIFIC = 300
USUAL = 600
LAST_RESORT = 900

PLAIN_ORDINALS = {"ordinals": "plain"}
PRONOMINAL_ORDINALS = {"ordinals": "pronominal"}
# Whether the ordinal is pronominal, and the option that asks for that
STYLES = ((False, PLAIN_ORDINALS), (True, PRONOMINAL_ORDINALS))
