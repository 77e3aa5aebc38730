"""Typed values in Chinese."""

from textnorm.fst.build import Grammar
from textnorm.grammar.values import valued

from .language import CHINESE


def grammar() -> Grammar:
    return valued(CHINESE)
