"""Typed values in Portuguese."""

from textnorm.fst.build import Grammar
from textnorm.grammar.values import valued

from .language import BRAZILIAN


def grammar() -> Grammar:
    return valued(BRAZILIAN)
