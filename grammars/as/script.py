"""Assamese in one well-formed encoding."""

from textnorm.fst.build import Grammar

from ..indic import bengali


def grammar() -> Grammar:
    return bengali.grammar("Assamese", ra="ৰ", other_ra="র")
