"""Moved to `textnorm.grammar`."""

from collections.abc import Iterable, Mapping

from textnorm.fst.build import Fst, mapping, one_of
from textnorm.grammar.digits import *  # noqa: F403
from textnorm.grammar.digits import between, two_digits


def padded_or_not(low: int, high: int) -> Fst:
    return one_of(between(low, high), two_digits(low, high))


def months(rows: Iterable[Mapping[str, str]]) -> Fst:
    return padded_or_not(1, 12) @ mapping((str(number), row["name"]) for number, row in enumerate(rows, 1))
