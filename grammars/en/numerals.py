"""English number words, and what sets the varieties apart."""

from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from textnorm.fst.build import (
    DIGIT,
    Context,
    Fst,
    NumberNames,
    cross,
    delete,
    insert,
    mapping,
    one_of,
    repeat,
    seq,
    without,
)

from ..common.digits import NONZERO, between, digits, named, nonzero
from ..common.language import MOST_DIGITS, Form, Language, Namer
from ..common.latin import Alphabet, after
from ..common.tables import Tables

ALPHABET = Alphabet("abcdefghijklmnopqrstuvwxyz")
_FOLDER = Path(__file__).parent / "tables"
_BRITISH_SPELLING = {"meter": "metre", "liter": "litre", "ruble": "rouble", "Honorable": "Honourable"}
_ROUND = seq(repeat(DIGIT), "00")


@dataclass(frozen=True)
class Variety:
    """British English says "and" after hundreds, and puts the day before the month."""

    british: bool

    @cached_property
    def tables(self) -> Tables:
        return Tables(_FOLDER, _BRITISH_SPELLING if self.british else {})

    @cached_property
    def language(self) -> Language:
        # a 5 km run
        attribute = Context(seq(one_of(" ", "-"), ALPHABET.letter), unless=seq(" ", one_of("a", "an", "per"), " "))
        forms = [
            Form("plain", {"": "one"}, before=Context((5, ""))),
            Form("attributive", {"": "one"}, "one", Context(after(one_of("a", "an", "A", "An"))), attribute),
        ]
        return Language(self.tables, ALPHABET, self.cardinal, forms)

    @cached_property
    def cardinal(self) -> Namer:
        return named(self.names("cardinal", insert(" and" if self.british else "")), "zero")

    @cached_property
    def ordinal(self) -> Namer:
        return self.ordinals(self.cardinal, insert(" and" if self.british else ""))

    def ordinals(self, cardinal: Namer, joint: Fst) -> Namer:
        others = named(self.names("ordinal", joint), "zeroth")
        not_round = without(repeat(DIGIT), _ROUND)
        return lambda written: one_of(others(written @ not_round), seq(cardinal(written @ _ROUND), insert("th")))

    def names(self, column: str, joint: Fst) -> NumberNames:
        """The last word comes from `column`, and `joint` stands before the last two digits of a larger number."""
        words = self.tables.names("cardinal")
        hundreds = mapping((str(value), f" {words[value]} hundred") for value in range(1, 10))

        def last_two(last: dict[int, str]) -> Fst:
            return mapping(
                (f"{n:02}", f" {last[n]}" if n in last else f" {words[n - n % 10]} {last[n % 10]}")
                for n in range(1, 100)
            )

        inner, final = last_two(words), last_two(self.tables.names(column))
        group = one_of(seq(delete("0"), inner), seq(hundreds, one_of(delete("00"), seq(joint, inner))))
        scales = reversed(self.tables.rows("scales"))
        higher = seq(*(one_of(delete("000"), seq(group, insert(f" {row['one']}"))) for row in scales))
        lead = seq(higher, one_of(delete("0"), hundreds))
        large = seq(nonzero(MOST_DIGITS - 2) @ lead, one_of(delete("00"), seq(joint, final)))
        return NumberNames(one_of(seq(delete("0" * (MOST_DIGITS - 2)), final), large))

    @cached_property
    def pair(self) -> Fst:
        """The last two digits of a year, a time or a house number: oh five, forty two."""
        return one_of(seq(cross("0", "oh "), self.cardinal(NONZERO)), self.cardinal(between(10, 99)))

    def in_pairs(self, first: Fst) -> Fst:
        return seq(self.cardinal(first), insert(" "), one_of(self.pair, cross("00", "hundred"))).optimize()

    @cached_property
    def year(self) -> Fst:
        """Any four digits. 2005 is two thousand five."""
        thousands = seq(NONZERO, "00", DIGIT)
        return one_of(self.cardinal(thousands), without(digits(4), thousands) @ self.in_pairs(between(10, 99)))


AMERICAN, BRITISH = Variety(british=False), Variety(british=True)
