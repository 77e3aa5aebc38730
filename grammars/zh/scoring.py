"""Chinese numbers stay words for scoring: with no spaces, turning words into digits would catch other words."""

from textnorm.fst.build import Grammar
from textnorm.grammar import scoring, varied


def grammar() -> Grammar:
    shared = scoring.grammar("Chinese", scoring.TO_WORDS)
    return varied({"Hans": shared, "Hant": shared}, {"Hant": "TW HK MO"})
