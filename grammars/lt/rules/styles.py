"""The option that chooses between plain and pronominal ordinals."""

PLAIN_ORDINALS = {"ordinals": "plain"}
PRONOMINAL_ORDINALS = {"ordinals": "pronominal"}
# Whether the ordinal is pronominal, and the option that asks for that
STYLES = ((False, PLAIN_ORDINALS), (True, PRONOMINAL_ORDINALS))
