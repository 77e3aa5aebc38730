"""Dates, years and clock times."""

from collections.abc import Iterator

from textnorm.fst.build import DIGIT, Context, Rule, cross, delete, insert, maybe, one_of, seq, without

from ..common.digits import between, digits, months, padded_or_not, two_digits
from ..common.language import AFTER_DIGITS
from ..common.latin import END, GAP, LINE_EDGE, NUMBER_END, START, after, any_case, before
from ..common.tables import forms_in
from ..common.tiers import CERTAIN, SPECIFIC, USUAL
from .agreement import endings
from .numerals import ALPHABET, GERMAN, NUMERALS, TABLES, cardinal, ordinal

_MONTHS = TABLES.rows("months")
MONTH_NAMES = [row["name"] for row in _MONTHS]
_SHORT = one_of(cross(any_case([each.lower()]), row["name"]) for row in _MONTHS for each in forms_in(row["short"]))
_NAMED = one_of(any_case([name.lower() for name in MONTH_NAMES]), "Jänner", seq(_SHORT, delete(maybe("."))))


def rules() -> Iterator[Rule]:
    yield from _years()
    yield from _days()
    yield from _times()


def _years() -> Iterator[Rule]:
    """Four digits are a year, unless they count something or stand alone."""
    year, words = NUMERALS.year, TABLES.words
    counted = before(words("counted"))
    left = Context("", unless=after(words("about")))
    is_round = seq(digits(2), one_of("00", "50"))
    for shape, veto in (without(digits(4), is_round), counted), (is_round, before(ALPHABET.name)):
        end = Context(NUMBER_END, unless=veto)
        within = Context(" ", "(", "/", unless=left.unless)
        yield Rule("date", "year", year, only=shape, before=within, after=end, cost=USUAL - 1)
        opening = Context(NUMBER_END, unless=one_of(veto, LINE_EDGE))
        yield Rule("date", "year", year, only=shape, before=left, after=opening, cost=USUAL - 1)
    dated = Context(after(one_of("Jahr", "Jahre", "Jahres", MONTH_NAMES)))
    yield Rule("date", "year", year, before=dated, after=AFTER_DIGITS, cost=USUAL - 2)
    second = one_of(year, cardinal(padded_or_not(1, 99)))
    span = [year, one_of(GERMAN.to, cross("/", " bis ")), second]
    yield Rule("date", "years", span, after=Context(NUMBER_END, unless=counted), cost=USUAL - 2)
    decade = one_of(seq(digits(3), "0") @ year, cardinal(between(1, 999)))
    yield Rule("date", "decade", [decade, delete(maybe("-")), "er", maybe("n")], after=END, cost=SPECIFIC)
    yield Rule("date", "month", [_SHORT, delete(".")], before=START, after=Context(seq(GAP, digits(4))), cost=SPECIFIC)


def _days() -> Iterator[Rule]:
    day, month = ordinal(padded_or_not(1, 31)), months(_MONTHS)
    year = one_of(NUMERALS.year, cardinal(between(10, 99)), seq(cross("0", "null "), GERMAN.digit))
    dot = cross(seq(".", maybe(" ")), " ")
    end = Context(NUMBER_END, unless=seq(one_of(".", "-"), DIGIT))
    for ending in endings():
        if ending.gender not in (None, "m"):
            continue
        first = [day, insert(ending.text)]
        span = [*first, delete("."), one_of(GERMAN.to, cross("/", " und ")), *first]
        bodies = {
            "day-month": [*first, dot, _NAMED],
            "days-month": [*span, dot, _NAMED],
            "digits": [*first, cross(".", " "), month, cross(".", " "), year],
            "digits.spaced": [*first, cross(". ", " "), month, cross(". ", " "), NUMERALS.year],
            "digits.short": [*first, cross(".", " "), month, delete(".")],
            "digits.range": [*span, cross(".", " "), month, delete("."), maybe(insert(" "), year)],
        }
        for name, body in bodies.items():
            after_date = END if name == "day-month" else end
            yield Rule(
                "date",
                f"{name}.{ending.text}",
                body,
                before=ending.before,
                after=after_date,
                cost=CERTAIN + ending.cost,
            )
        # vom 3. bis 5. Mai
        second = seq(GAP, one_of("bis", "bis zum", "und"), GAP, digits(1, 2), ".")
        yield Rule(
            "date",
            f"day.{ending.text}",
            [day, cross(".", ending.text)],
            before=ending.before,
            after=Context(second),
            cost=USUAL + ending.cost,
        )
        iso = [seq(insert(" "), NUMERALS.year, delete("-")), seq(insert(" "), month, delete("-")), *first]
        yield Rule(
            "date",
            f"year-first.{ending.text}",
            iso,
            order=(2, 3, 1, 0),
            before=ending.before,
            after=end,
            cost=CERTAIN + ending.cost,
        )


def _times() -> Iterator[Rule]:
    hour = one_of(cross(one_of("1", "01"), "ein"), cardinal(one_of(padded_or_not(0, 0), padded_or_not(2, 24))))
    sixtieths = seq(insert(" "), cardinal(two_digits(1, 59)))
    minutes = one_of(delete("00"), sixtieths)
    seconds = one_of(delete(":00"), seq(cross(":", " und"), sixtieths, insert(" Sekunden")))
    clock = seq(hour, cross(one_of(":", "."), " Uhr"), minutes, maybe(seconds)).optimize()
    named = delete(seq(maybe(GAP), one_of("Uhr", "uhr", "h")))
    yield Rule("time", "named", [clock, named], before=START, after=END, cost=CERTAIN)
    yield Rule("time", "range", [clock, GERMAN.to, clock, named], before=START, after=END, cost=CERTAIN)
    yield Rule("time", "hour", hour, before=START, after=Context(before("Uhr")), cost=CERTAIN)
    colon = seq(digits(1, 2), ":", digits(2), maybe(":", digits(2)))
    yield Rule("time", "colon", clock, only=colon, before=START, after=AFTER_DIGITS, cost=SPECIFIC)
    span = seq(colon, maybe(" "), "-", maybe(" "), colon)
    yield Rule("time", "range", [clock, GERMAN.to, clock], only=span, before=START, after=AFTER_DIGITS, cost=SPECIFIC)
    until = Context(seq(GAP, one_of("bis", "und"), GAP, digits(1, 2), maybe(one_of(":", "."), digits(2)), GAP, "Uhr"))
    yield Rule("time", "from", clock, before=START, after=until, cost=SPECIFIC)
