"""Thai numbers stay words for scoring: with no spaces, turning words into digits would catch parts of other words."""

from textnorm.fst.build import Grammar
from textnorm.grammar import scoring


def grammar() -> Grammar:
    return scoring.grammar("Thai", scoring.TO_WORDS)
