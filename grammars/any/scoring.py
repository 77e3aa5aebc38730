"""The scoring form of any language, with whichever of its other tasks it has."""

from textnorm.fst.build import Grammar
from textnorm.grammar import scoring


def grammar() -> Grammar:
    return scoring.grammar("any language")
