"""Number names in groups of four digits."""

from collections.abc import Callable, Mapping, Sequence
from functools import cache
from typing import NamedTuple

from textnorm.fst.build import Fst, NumberNames, cross, delete, insert, mapping, one_of, seq
from textnorm.grammar.digits import named
from textnorm.grammar.language import Namer

MOST_DIGITS = 16


class Place(NamedTuple):
    """A digit that is not 0. `zeros` follow it within its group, and `scale` more follow the group."""

    digit: int
    zeros: int
    scale: int
    is_first: bool


def number_names(
    words: Mapping[int, str], spell: Callable[[Place], Sequence[str]], link: Callable[[int, int], Sequence[str]]
) -> Namer:
    """Args:
    words: The digits and the powers of ten.
    spell: Returns what may be said for a digit, before the name of its place.
    link: Returns what may be said for so many zeros, when so many digits are left.
    """

    @cache
    def head(size: int, scale: int, is_first: bool) -> Fst:
        if size > 4:
            zeros = max(each for each in (4, 8, 12) if each < size and 10**each in words)
            count = head(size - zeros, scale + zeros, is_first)
            return seq(count, insert(words[10**zeros]), tail(zeros, scale)).optimize()
        name = words[10 ** (size - 1)] if size > 1 else ""
        places = (Place(digit, size - 1, scale, is_first) for digit in range(1, 10))
        return seq(
            mapping((str(each.digit), said + name) for each in places for said in spell(each)), tail(size - 1, scale)
        )

    @cache
    def tail(size: int, scale: int) -> Fst:
        rests = (
            seq(cross("0" * (size - left), one_of(link(size - left, left))), head(left, scale, False))
            for left in range(1, size + 1)
        )
        return one_of(delete("0" * size), rests)

    return named(NumberNames(one_of(head(size, 0, True) for size in range(1, MOST_DIGITS + 1))), words[0])
