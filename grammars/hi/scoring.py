"""Hindi for scoring."""

from textnorm.fst.build import Grammar
from textnorm.grammar import scored

from .language import HINDI


def grammar() -> Grammar:
    return scored(HINDI)
