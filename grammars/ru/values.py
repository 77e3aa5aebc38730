"""Typed values in Russian."""

from textnorm.fst.build import Grammar
from textnorm.grammar.values import valued

from .language import RUSSIAN


def grammar() -> Grammar:
    return valued(RUSSIAN)
