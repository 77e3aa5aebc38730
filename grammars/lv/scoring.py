"""Latvian for scoring."""

from textnorm.fst.build import Grammar
from textnorm.grammar import scored

from .language import LATVIAN


def grammar() -> Grammar:
    return scored(LATVIAN)
