"""Telugu in one well-formed encoding."""

from textnorm.fst.build import Grammar

from ..indic import syllables
from ..indic.letters import Script


def grammar() -> Grammar:
    return syllables.grammar("Telugu", Script("Telu"))
