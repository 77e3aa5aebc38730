"""Dates, years and decades."""

from collections.abc import Iterator

from textnorm.fst.build import (
    DIGIT,
    Context,
    Fst,
    Rule,
    cross,
    delete,
    inputs,
    insert,
    mapping,
    maybe,
    one_of,
    seq,
    without,
)

from ..common.digits import NONZERO, between, digits, months, padded_or_not
from ..common.language import AFTER_DIGITS
from ..common.latin import END, GAP, NEVER, NUMBER_END, START, WORD_END, WORD_START, after, any_case, before
from ..common.tables import forms_in
from ..common.tiers import CERTAIN, SPECIFIC, USUAL
from .numerals import ALPHABET, AMERICAN, Variety

YEAR = between(1000, 2099)
SUFFIX = any_case(["st", "nd", "rd", "th"])
_MONTHS = AMERICAN.tables.rows("months")
_NAMES = [row["name"] for row in _MONTHS]
_SHORT = {short: row["name"] for row in _MONTHS for short in forms_in(row["short"])}
# In lower case these are verbs, unless a year goes with them.
_VERBS = ("may", "march", "mar")
_ANY_MONTH = any_case([name.lower() for name in [*_NAMES, *_SHORT]])
MONTH = without(_ANY_MONTH, *_VERBS)
_ERA = one_of(seq(one_of("BC", "BCE", "AD", "CE"), WORD_END), "B.C", "A.D", "B. C", "A. D")
_NOT_A_QUANTITY = Context(NUMBER_END, unless=one_of(seq(one_of(".", ",", ":", "/"), DIGIT), "%"))


def rules(variety: Variety) -> Iterator[Rule]:
    yield from _years(variety)
    yield from _decades(variety)
    yield from _with_month_names(variety)
    yield from _in_digits(variety)


def _years(variety: Variety) -> Iterator[Rule]:
    words, year, to = variety.tables.words, variety.year, variety.language.to
    plural = without(seq(ALPHABET.word, without(ALPHABET.lower, "s"), "s"), words("not plural"))
    counted = before(one_of(plural, words("counted")))
    dated = Context(after(one_of(words("dated"), _ANY_MONTH), maybe(",")))
    plain = Context("", unless=after(words("about")))
    yield Rule(
        "date", "year", year, only=YEAR, before=plain, after=Context(*AFTER_DIGITS.cues, unless=counted), cost=USUAL - 1
    )
    sure = Context(*dated.cues, unless=after(one_of("of", "the", "a", "from", "between")))
    yield Rule("date", "year", year, only=YEAR, before=sure, after=AFTER_DIGITS, cost=USUAL - 1)
    # the 2016 primaries
    recent = without(between(1901, 2049), "1950")
    yield Rule("date", "year", year, only=recent, before=dated, after=AFTER_DIGITS, cost=USUAL - 1)
    yield Rule("date", "year", year, before=NEVER, cost=USUAL)

    early = one_of(variety.in_pairs(NONZERO), year)
    yield Rule("date", "era", early, after=Context(seq(maybe(GAP), _ERA)), cost=SPECIFIC)
    yield Rule("date", "era", early, before=Context(after(one_of("A D", "A D."))), after=_NOT_A_QUANTITY, cost=SPECIFIC)
    second = one_of(YEAR @ year, variety.pair, variety.cardinal(NONZERO))
    joint = one_of(to, cross("/", " to "))
    span_end = Context(NUMBER_END, unless=one_of(counted, seq(one_of("-", "/"), DIGIT)))
    yield Rule("date", "years", [YEAR @ year, joint, second], after=span_end, cost=USUAL - 5)


def decades(variety: Variety) -> Fst:
    """Reads 1980 or 80, and writes it in the plural."""
    names = variety.tables.names("cardinal")
    short = mapping((str(value), names[value][:-1] + "ies") for value in range(20, 100, 10))
    century = variety.cardinal(between(10, 20))
    return one_of(
        short,
        seq(century, insert(" "), one_of(short, cross("10", "tens"))),
        seq(between(11, 19) @ century, cross("00", " hundreds")),
        mapping({"10": "tens", "100": "hundreds", "1000": "thousands", "2000": "two thousands"}),
    )


def _decades(variety: Variety) -> Iterator[Rule]:
    decade = seq(decades(variety), delete(seq(maybe(one_of("'", "’")), "s"))).optimize()
    yield Rule("date", "decade", decade, before=START, after=END, cost=SPECIFIC)
    yield Rule("date", "decades", [decade, variety.language.to, decade], before=START, after=END, cost=SPECIFIC)
    yield Rule("date", "decade", [delete(one_of("'", "’")), decade], before=Context(" "), after=END, cost=SPECIFIC)


def _day(variety: Variety) -> Fst:
    return seq(variety.ordinal(padded_or_not(1, 31)), delete(maybe(SUFFIX))).optimize()


def _with_month_names(variety: Variety) -> Iterator[Rule]:
    day, year = _day(variety), YEAR @ variety.year
    days = one_of(day, seq(day, variety.language.to, day))
    full = any_case([name.lower() for name in _NAMES])
    short = seq(one_of(cross(any_case([each.lower()]), name) for each, name in _SHORT.items()), delete(maybe(".")))
    month = one_of(full, short)
    year_next = Context(seq(maybe(","), GAP, YEAR, NUMBER_END))

    # The month is a word, or has become one, so only the day is left to read.
    the = insert("the " if variety.british else "")
    for cue, end in (without(full, *_VERBS), _NOT_A_QUANTITY), (full, year_next):
        yield Rule("date", "day", [the, days], before=Context(after(cue)), after=end, cost=SPECIFIC - 30)
    number_next = Context(seq(GAP, one_of(inputs(day), YEAR), NUMBER_END))
    sure_short = without(inputs(short), "mar", "mar.") @ short
    yield Rule("date", "month", sure_short, before=START, after=number_next, cost=SPECIFIC)
    sure_month = seq(MONTH, maybe(".")) @ month
    hyphened = [sure_month, cross("-", " "), the, day, maybe(cross("-", " "), year)]
    yield Rule("date", "month-day", hyphened, before=START, after=_NOT_A_QUANTITY, cost=SPECIFIC)

    for lead, start in _articles():
        of = cross(GAP, " of ")
        # 5 May 3 is a month and its day.
        end = Context(WORD_END, unless=seq(GAP, digits(1, 2), without(NUMBER_END, ":", ".")))
        yield Rule("date", "day-month", [lead, days, of, sure_month], before=start, after=end, cost=SPECIFIC)
        yield Rule("date", "day-month", [lead, days, of, month], before=start, after=year_next, cost=SPECIFIC)
        either = one_of(year, variety.pair)
        body = [lead, day, cross("-", " of "), month, cross("-", " "), either]
        yield Rule("date", "day-month-year", body, before=start, after=AFTER_DIGITS, cost=SPECIFIC)


def _articles() -> list[tuple[Fst, Context]]:
    """A day before its month gets "the", unless it has one."""
    article = after(any_case(["the"]))
    return [(insert("the "), Context(WORD_START, unless=article)), (insert(""), Context(article))]


def _in_digits(variety: Variety) -> Iterator[Rule]:
    """Where both orders fit, the variety decides, and the other is a candidate."""
    day, month = variety.ordinal(padded_or_not(1, 31)), months(_MONTHS)
    long_year = YEAR @ variety.year
    any_year = one_of(long_year, variety.pair)
    end = Context(NUMBER_END, unless=seq(one_of("-", "/", "."), DIGIT))
    month_cost, day_cost = (CERTAIN + 5, CERTAIN) if variety.british else (CERTAIN, CERTAIN + 5)
    dated = after(variety.tables.words("day"), maybe(","))
    for mark, year in ("/", any_year), ("-", long_year), (".", long_year):
        space = cross(mark, " ")
        yield Rule("date", "month-first", [month, space, day, space, year], before=START, after=end, cost=month_cost)
        for lead, start in _articles():
            body = [lead, day, cross(mark, " of "), month, space, year]
            yield Rule("date", "day-first", body, before=start, after=end, cost=day_cost)
    # on 4/9, but not: for 1/2 cup
    alone = Context(
        NUMBER_END, unless=one_of(seq("/", DIGIT), before(one_of("of", "a", "an", "cup", "hour", "mile", "inch")))
    )
    no_date = without(seq(digits(1, 2), "/", digits(1, 2)), "24/7", "9/11")
    body = [month, cross("/", " "), day]
    yield Rule("date", "month-day", body, only=no_date, before=Context(dated), after=alone, cost=SPECIFIC + month_cost)
    # Nobody writes nine twentieths.
    no_fraction = seq(digits(1, 2), "/", without(between(13, 31), "16"))
    yield Rule("date", "month-day", body, only=no_fraction, before=START, after=alone, cost=USUAL - 1)
    body = [insert("the "), day, cross("/", " of "), month]
    yield Rule("date", "day-month", body, only=no_date, before=Context(dated), after=alone, cost=SPECIFIC + day_cost)
    for lead, start in _articles():
        for mark in "-/.":
            body = [seq(insert(" "), long_year, delete(mark)), seq(month, delete(mark)), seq(lead, day, insert(" of "))]
            yield Rule("date", "year-first", body, order=(2, 1, 0), before=start, after=end, cost=CERTAIN)
    body = [seq(insert(" "), long_year, delete("-")), seq(month, cross("-", " ")), day]
    yield Rule("date", "year-first", body, order=(1, 2, 0), before=NEVER, after=end, cost=CERTAIN)
