"""Typed values in Spanish."""

from textnorm.fst.build import Grammar
from textnorm.grammar.values import valued

from .language import ALIASES, VARIETIES


def grammar() -> Grammar:
    return valued(VARIETIES["ES"], f"MX 419 {ALIASES['MX']} {ALIASES['419']}")
