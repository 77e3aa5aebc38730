"""Thai text as it is read aloud."""

from dataclasses import replace

from textnorm.fst.build import Grammar
from textnorm.grammar import spoken

from .language import THAI


def grammar() -> Grammar:
    shared = spoken(THAI)
    thai_digits = {str(value): [chr(0xE50 + value)] for value in range(10)}
    return replace(shared, equivalents={**shared.equivalents, **thai_digits}, then={"repetition": {}})
