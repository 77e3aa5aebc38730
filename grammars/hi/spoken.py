"""Hindi text as it is read aloud."""

from dataclasses import replace

from textnorm.fst.build import Grammar
from textnorm.grammar import spoken

from .language import EQUIVALENTS, HINDI


def grammar() -> Grammar:
    shared = spoken(HINDI)
    return replace(shared, equivalents={**shared.equivalents, **EQUIVALENTS})
