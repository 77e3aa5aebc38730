"""Typed values in Polish."""

from textnorm.fst.build import Grammar
from textnorm.grammar.values import valued

from .language import POLISH


def grammar() -> Grammar:
    return valued(POLISH)
