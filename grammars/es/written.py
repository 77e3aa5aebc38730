"""Spanish words from speech recognition, as digits and signs."""

from collections.abc import Iterator
from dataclasses import replace

from textnorm.fst.build import Grammar, Rule, cross, delete, insert, join, mapping, maybe, one_of, seq
from textnorm.grammar import Language, varied
from textnorm.grammar.costs import SPECIFIC
from textnorm.grammar.digits import digits, padded
from textnorm.grammar.edges import END
from textnorm.grammar.inverse import Inverse, stop

from ..romance.writing import clock_rules, inverse_for, write
from .language import ALIASES, VARIETIES


def grammar() -> Grammar:
    return varied({region: _of(language) for region, language in VARIETIES.items()}, ALIASES)


def _of(language: Language) -> Grammar:
    # Mil doscientos millones is 1200 millones.
    inverse = replace(inverse_for([language]), count_digits=6)
    all_of = inverse.rule("percent", "whole", seq(mapping({"cien por cien": "100 %"})), after=END, cost=SPECIFIC)
    return write(
        language,
        inverse,
        [all_of, _telephone(inverse), *_half_days(language, inverse), *clock_rules(language, inverse)],
    )


def _telephone(inverse: Inverse) -> Rule:
    """Nine or ten digits, said singly and in pairs."""
    said = join(one_of(inverse.digit, inverse.within(10, 99)), delete(seq(maybe(","), " ")))
    number = seq(digits(3), insert("-"), digits(3), insert("-"), digits(3, 4))
    return inverse.rule("telephone", "pairs", (said @ number).optimize(), cost=SPECIFIC)


def _half_days(language: Language, inverse: Inverse) -> Iterator[Rule]:
    half = mapping(
        (f" {said}", f" {sign}")
        for pair in language.tables.listed("heard", "half day")
        for said, sign in [pair.split("=")]
    )
    minutes = one_of(
        insert(":00"),
        seq(
            cross(one_of(" y ", " "), ":"),
            one_of(inverse.within(1, 59) @ padded(), mapping({"cuarto": "15", "media": "30"})),
        ),
    )
    yield inverse.rule("time", "half-day", inverse.within(1, 12), minutes, half, stop(), after=END, cost=SPECIFIC - 3)
