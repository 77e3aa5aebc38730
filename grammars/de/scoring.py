"""German for scoring."""

from textnorm.fst.build import Grammar

from ..common import figures, scoring
from .numerals import ALPHABET, GERMAN


def grammar() -> Grammar:
    return scoring.grammar("German", scoring.TO_DIGITS, figures.rules_of(GERMAN), figures.any_case(ALPHABET))
