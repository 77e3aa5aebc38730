"""Japanese numbers stay words for scoring: with no spaces, turning words into digits would catch other words."""

from textnorm.fst.build import Grammar
from textnorm.grammar import scoring


def grammar() -> Grammar:
    return scoring.grammar("Japanese", scoring.TO_WORDS)
