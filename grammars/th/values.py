"""Typed values in Thai."""

from textnorm.fst.build import Grammar
from textnorm.grammar.values import valued

from .language import THAI


def grammar() -> Grammar:
    return valued(THAI)
