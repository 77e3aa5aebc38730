"""Punjabi in one well-formed encoding."""

from textnorm.fst.build import Grammar

from ..indic import syllables
from ..indic.letters import Script


def grammar() -> Grammar:
    script = Script("Guru")
    return syllables.grammar("Punjabi", script, [syllables.early_sign(script, script.signs, "ਰਹ")])
