"""Typed values in English."""

from textnorm.fst.build import Grammar
from textnorm.grammar.values import valued

from .language import AMERICAN


def grammar() -> Grammar:
    return valued(AMERICAN)
