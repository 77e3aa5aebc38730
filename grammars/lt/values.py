"""Typed values in Lithuanian."""

from textnorm.fst.build import Grammar
from textnorm.grammar.values import valued

from .language import LITHUANIAN


def grammar() -> Grammar:
    return valued(LITHUANIAN)
