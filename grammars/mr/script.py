"""Marathi in one well-formed encoding."""

from textnorm.fst.build import Context, Grammar, Rule, cross, one_of
from textnorm.grammar.characters import ZWJ

from ..indic import devanagari


def grammar() -> Grammar:
    eyelash = Rule("spelling", "eyelash ra typed with a joiner", cross(f"र्{ZWJ}", "ऱ्"), after=Context(one_of("य", "ह")))
    return devanagari.grammar("Marathi", eyelash)
