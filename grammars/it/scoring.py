"""Italian for scoring."""

from textnorm.fst.build import Grammar
from textnorm.grammar import scored

from .language import ITALIAN


def grammar() -> Grammar:
    return scored(ITALIAN)
