"""Lithuanian for scoring. Digits hide a number's case, so an error in that alone does not count."""

from textnorm.fst.build import Grammar
from textnorm.grammar import scored

from .language import LITHUANIAN


def grammar() -> Grammar:
    return scored(LITHUANIAN)
