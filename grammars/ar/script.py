"""Arabic in one well-formed encoding."""

from textnorm.fst.build import Grammar

from ..arabic import letters


def grammar() -> Grammar:
    return letters.grammar("Arabic", "ar")
