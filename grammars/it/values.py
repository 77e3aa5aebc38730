"""Typed values in Italian."""

from textnorm.fst.build import Grammar
from textnorm.grammar.values import valued

from .language import ITALIAN


def grammar() -> Grammar:
    return valued(ITALIAN, "CH")
