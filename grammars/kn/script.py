"""Kannada in one well-formed encoding."""

from textnorm.fst.build import Context, Grammar, Rule, one_of

from ..indic import syllables
from ..indic.letters import Script


def grammar() -> Grammar:
    # ಆ್ಯ is the vowel of English "app".
    vowel = Rule("stray", "ya on a vowel", "್", before=Context(one_of("ಅ", "ಆ")), after=Context("ಯ"), keep=True)
    return syllables.grammar("Kannada", Script("Knda"), repair=[vowel])
