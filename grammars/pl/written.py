"""Polish words from speech recognition, in any case, as digits and signs."""

from dataclasses import replace

from textnorm.fst.build import Grammar, Rule, cross, one_of, seq
from textnorm.grammar.costs import SPECIFIC
from textnorm.grammar.inflected.writing import inverse_of, said, written
from textnorm.grammar.inverse import Inverse, lower
from textnorm.grammar.writing import unit_words

from .language import POLISH


def _time(inverse: Inverse) -> Rule:
    """Piętnasta trzydzieści is a time, unless the second number counts something."""
    time = said(POLISH, '(0..24 ":" input(01..59)) @ colon-time[case]')
    counted = one_of(
        unit_words(POLISH), lower(POLISH.tables.listed("words", "counted")), seq(POLISH.alphabet.word, "ów")
    )
    return inverse.rule("time", "clock", time, after=inverse.end(inverse.before(counted)), cost=SPECIFIC)


def grammar() -> Grammar:
    inverse = inverse_of(POLISH)
    halves = one_of(cross("półtora", "1,5"), seq(inverse.within(1, 999), cross(" i pół", ",5")))
    return written(POLISH, replace(inverse, halves=halves), [_time(inverse)], lambda word: ".")
