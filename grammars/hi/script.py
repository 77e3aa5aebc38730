"""Hindi in one well-formed encoding."""

from textnorm.fst.build import Grammar

from ..indic import devanagari


def grammar() -> Grammar:
    return devanagari.grammar("Hindi")
