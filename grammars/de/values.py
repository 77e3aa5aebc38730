"""Typed values in German."""

from textnorm.fst.build import Grammar
from textnorm.grammar.values import valued

from .language import GERMAN


def grammar() -> Grammar:
    return valued(GERMAN, "CH LI")
