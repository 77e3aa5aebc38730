"""Typed values in Latvian."""

from textnorm.fst.build import Grammar
from textnorm.grammar.values import valued

from .language import LATVIAN


def grammar() -> Grammar:
    return valued(LATVIAN)
