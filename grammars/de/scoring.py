"""German for scoring."""

from textnorm.fst.build import Grammar
from textnorm.grammar import scored

from .language import GERMAN


def grammar() -> Grammar:
    return scored(GERMAN)
