"""Thai numbers stay words for scoring: with no spaces, turning words into digits would catch parts of other words."""

from textnorm.fst.build import Grammar

from ..common import scoring


def grammar() -> Grammar:
    return scoring.grammar("Thai", scoring.TO_WORDS)
