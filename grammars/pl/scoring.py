"""Polish for scoring."""

from textnorm.fst.build import Grammar
from textnorm.grammar import scored

from .language import POLISH


def grammar() -> Grammar:
    return scored(POLISH)
