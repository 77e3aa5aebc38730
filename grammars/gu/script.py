"""Gujarati in one well-formed encoding."""

from textnorm.fst.build import Grammar

from ..indic import syllables
from ..indic.letters import Script


def grammar() -> Grammar:
    script = Script("Gujr")
    return syllables.grammar("Gujarati", script, [syllables.early_sign(script, "િ", "ર")])
