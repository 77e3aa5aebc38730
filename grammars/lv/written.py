"""Latvian words from speech recognition, in any case, as digits and signs."""

from collections.abc import Iterator

from textnorm.fst.build import Context, Grammar, Rule
from textnorm.grammar.costs import SPECIFIC
from textnorm.grammar.edges import END, after
from textnorm.grammar.inflected.writing import inverse_of, said, written
from textnorm.grammar.inverse import Inverse

from .language import LATVIAN


def _times(inverse: Inverse) -> Iterator[Rule]:
    """Piecos is also "in five", so a full hour needs pulksten, unless its word is used for nothing else."""
    sure = said(LATVIAN, '(0..24 ":" input(01..59) | 11..20 ":00") @ colon-time[loc dat]')
    yield inverse.rule("time", "clock", sure, after=END, cost=SPECIFIC)
    announced = said(LATVIAN, '(0..24 ":" digit{2}) @ colon-time[nom loc dat]')
    yield inverse.rule("time", "announced", announced, before=Context(after("pulksten")), cost=SPECIFIC + 1)


def grammar() -> Grammar:
    inverse = inverse_of(LATVIAN)
    return written(LATVIAN, inverse, _times(inverse), lambda word: ".", date_mark=".")
