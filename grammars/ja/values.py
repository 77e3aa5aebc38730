"""Typed values in Japanese."""

from textnorm.fst.build import Grammar
from textnorm.grammar.values import valued

from .language import JAPANESE


def grammar() -> Grammar:
    return valued(JAPANESE)
