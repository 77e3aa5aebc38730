"""Typed values in French."""

from textnorm.fst.build import Grammar
from textnorm.grammar.values import valued

from .language import FRENCH


def grammar() -> Grammar:
    return valued(FRENCH)
