"""Spanish words from speech recognition, as digits and signs."""

from dataclasses import replace

from textnorm.fst.build import Grammar, mapping, seq
from textnorm.grammar import Language, varied
from textnorm.grammar.costs import SPECIFIC
from textnorm.grammar.edges import END

from ..romance.writing import clock_rules, inverse_for, write
from .language import ALIASES, VARIETIES


def grammar() -> Grammar:
    return varied({region: _of(language) for region, language in VARIETIES.items()}, ALIASES)


def _of(language: Language) -> Grammar:
    # Mil doscientos millones is 1200 millones.
    inverse = replace(inverse_for([language]), count_digits=6)
    all_of = inverse.rule("percent", "whole", seq(mapping({"cien por cien": "100 %"})), after=END, cost=SPECIFIC)
    return write(language, inverse, [all_of, *clock_rules(language, inverse)])
