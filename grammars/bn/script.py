"""Bangla in one well-formed encoding."""

from textnorm.fst.build import Grammar

from ..indic import bengali


def grammar() -> Grammar:
    return bengali.grammar("Bangla", ra="র", other_ra="ৰ")
