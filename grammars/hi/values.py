"""Typed values in Hindi."""

from textnorm.fst.build import Grammar
from textnorm.grammar.values import valued

from .language import HINDI


def grammar() -> Grammar:
    return valued(HINDI)
