"""French for scoring."""

from textnorm.fst.build import Grammar
from textnorm.grammar import scored

from .language import FRENCH


def grammar() -> Grammar:
    return scored(FRENCH)
