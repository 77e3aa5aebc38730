"""The ways to write a quantity, shared by bare numbers, measures and money."""

from collections.abc import Iterator
from functools import cache
from typing import NamedTuple

from textnorm.fst.build import Context, Fst, cross, insert, one_of, seq

from ...common.digits import fraction_signs
from ...common.latin import DASH, GAP, WORD_START
from ..government import NEIGHBOUR, after_word, governed, preposition
from ..morphology import CASES, FEW, GEN, MANY, ONE, PART, Case, Count, Gender
from ..numerals import decimal_places, modest, proper_fraction, whole
from ..writing import words

# The dash stays between cardinals: without it, 5–10 would sound like 50.
RANGE_DASH = cross(DASH, "–").optimize()
COMMA = cross(",", " kablelis ")
_COMMA_OR_DOT = cross(one_of(",", "."), " kablelis ").optimize()
_AND_AFTER_GAP = cross(GAP, " ir ").optimize()
_FROM, _TO = insert("nuo "), cross("-", " iki ")

_ANY_PREPOSITION = one_of(preposition(case) for case in CASES)
UNGOVERNED = Context((NEIGHBOUR, WORD_START), unless=after_word(one_of(_ANY_PREPOSITION, words("filler"))))


class Amount(NamedTuple):
    name: str
    agreement: Count
    parts: list[Fst]
    before: Context


def _ends(case: Case, gender: Gender, plural_only: bool, separator: Fst) -> Iterator[tuple[str, Count, list[Fst]]]:
    for count in (ONE, FEW, MANY):
        yield "whole", count, [whole(case, gender, plural_only, count)]
    yield "decimal", PART, [modest(case), separator, decimal_places(case)]


@cache
def amounts(case: Case, gender: Gender, plural_only: bool, *, before_unit: bool) -> list[Amount]:
    """Numbers and ranges in one form. Only before a unit is a dot surely a decimal point."""
    separator = _COMMA_OR_DOT if before_unit else COMMA
    ends = list(_ends(case, gender, plural_only, separator))
    starts = [[modest(case, gender, plural_only)], ends[-1][2]]
    found = [Amount(name, count, parts, governed(case)) for name, count, parts in ends]
    for start in starts:
        for _, count, end in ends:
            found.append(Amount("range", count, [*start, RANGE_DASH, *end], governed(case)))
            # "From … to" sets the case itself, so it needs a noun that we write or that is a genitive already.
            if case is GEN and (before_unit or count is MANY):
                found.append(Amount("from-to", count, [_FROM, *start, _TO, *end], UNGOVERNED))
    if not plural_only:
        found.append(Amount("fraction", PART, [proper_fraction(case)], governed(case)))
        found.append(Amount("mixed", PART, [modest(case, gender), _mixed_fraction(case)], governed(case)))
    return found


@cache
def _mixed_fraction(case: Case) -> Fst:
    """The end of 2 1/2 or 2½."""
    signs = fraction_signs().project("input")
    return one_of(seq(_AND_AFTER_GAP, proper_fraction(case)), seq(insert(" ir "), signs @ proper_fraction(case)))
