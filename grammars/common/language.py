"""What the shared rules need to know of a language."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import KW_ONLY, dataclass, replace
from functools import cached_property
from typing import NamedTuple

from textnorm.fst.build import (
    DIGIT,
    Context,
    Fst,
    Rule,
    cross,
    delete,
    insert,
    join,
    maybe,
    one_of,
    repeat,
    seq,
    without,
)

from .digits import NONZERO, digits, grouped, integer
from .latin import DASH, FREE, GAP, NOT_DIGIT, WORD_END, Alphabet
from .tables import Tables, forms_in

MOST_DIGITS = 18
AFTER_DIGITS = Context(NOT_DIGIT)
# Takes a machine that reads numbers and writes their digits, and gives one that writes their names.
Namer = Callable[[Fst], Fst]


class Form(NamedTuple):
    """One way to say a quantity, and the contexts that ask for it."""

    name: str
    one: Mapping[str, str]  # the word for 1, by the unit's gender
    column: str = "many"  # where the tables hold the unit after any other number; if empty there, "many"
    before: Context = Context()
    after: Context = Context(WORD_END)


@dataclass(frozen=True, eq=False)
class Language:
    """Args:
    cardinal: Names whole numbers, zero too.
    forms: The plain form first.
    point: The decimal separator.
    separators: Each sign that may part groups of three digits.
    space: What stands between two words.
    """

    tables: Tables
    alphabet: Alphabet
    cardinal: Namer
    forms: Sequence[Form]
    _: KW_ONLY
    point: str = "."
    separators: str = ","
    space: str = " "

    def say(self, role: str) -> str:
        """A word of words.tsv, ready to stand between two others."""
        word = self.tables.word(role)
        return f"{self.space}{word}{self.space}" if word else self.space

    @property
    def number_words(self) -> dict[str, int | str]:
        rows = self.tables.rows("numbers")
        cells = ((cell, row["value"]) for row in rows for column, cell in row.items() if column != "value")
        values: dict[str, int | str] = {word.lower(): value for cell, value in cells for word in forms_in(cell)}
        for row in self.tables.rows("scales"):
            values |= {row[column].lower(): 10 ** int(row["zeros"]) for column in ("one", "many") if row[column]}
        return values | {self.tables.word("point").lower(): ".", self.tables.word("minus"): "-"}

    @cached_property
    def integer(self) -> Fst:
        """Reads a whole number as it is written, and writes its digits."""
        groups = [grouped(separator, 1, MOST_DIGITS // 3 - 1) for separator in self.separators]
        round_thousands = seq(NONZERO, repeat(DIGIT, 0, 2), repeat(seq(delete(" "), "000"), 1, 3))
        lakhs = seq(NONZERO, maybe(DIGIT), repeat(seq(delete(","), digits(2)), 1, 3), delete(","), digits(3))
        return one_of(integer(MOST_DIGITS), groups, round_thousands, [lakhs] if "," in self.separators else [])

    @cached_property
    def whole(self) -> Fst:
        return self.cardinal(self.integer)

    @cached_property
    def digit(self) -> Fst:
        return self.cardinal(DIGIT)

    @cached_property
    def digit_by_digit(self) -> Fst:
        return join(self.digit, insert(self.space))

    @cached_property
    def digit_run(self) -> Fst:
        """Any digits that name something: a few as a number, the rest one by one."""
        return one_of(self.cardinal(integer(4)), without(repeat(DIGIT), integer(4)) @ self.digit_by_digit)

    @cached_property
    def places(self) -> Fst:
        """The decimal separator and what follows it."""
        return seq(cross(self.point, self.say("point")), self.digit_by_digit).optimize()

    @cached_property
    def number(self) -> Fst:
        return seq(self.whole, maybe(self.places)).optimize()

    @cached_property
    def modest(self) -> Fst:
        """The numbers below a billion: enough for a range or a sum, in far fewer states."""
        return seq(self.cardinal(self.integer @ digits(1, 9)), maybe(self.places)).optimize()

    @cached_property
    def to(self) -> Fst:
        """The dash of a range."""
        return cross(DASH, self.say("to")).optimize()

    @cached_property
    def gap(self) -> Fst:
        """The space before a unit, which may be missing."""
        return cross(maybe(GAP), self.space).optimize()

    @cached_property
    def _minus(self) -> Fst:
        return cross("-", self.say("minus").lstrip())

    def signed(self, rule: Rule) -> Iterator[Rule]:
        """The rule, and its like for a negative number."""
        yield rule
        only = None if rule.only is None else seq("-", rule.only)
        yield replace(rule, name=f"{rule.name}.negative", body=[self._minus, *rule.parts], only=only, before=FREE)
