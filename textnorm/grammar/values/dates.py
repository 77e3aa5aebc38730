"""Rules for dates and times of day, which they write as in ISO 8601."""

from collections.abc import Callable, Iterator, Sequence

from textnorm.fst.build import (
    DIGIT,
    Context,
    Fst,
    Rule,
    cross,
    delete,
    insert,
    mapping,
    maybe,
    one_of,
    repeat,
    seq,
    without,
)
from textnorm.fst.build.builders import ANY_BYTE
from textnorm.grammar.costs import CERTAIN
from textnorm.grammar.digits import between, digits
from textnorm.grammar.edges import NUMBER_END, WORD_START
from textnorm.grammar.values.names import CLOSE, GAP, OPEN, START, Names

# What 03/04/2025 starts with. Where the year usually comes first, it is not read.
ORDERS = ["day", "month", "year"]
_BUDDHIST_ERA = 543


def _padded(low: int, high: int) -> Fst:
    return mapping((typed, f"{value:02}") for value in range(low, high + 1) for typed in (str(value), f"{value:02}"))


def _years(names: Names) -> Fst:
    if names.listed("buddhist era"):
        return one_of(
            between(1000, 2199), mapping((str(year), str(year - _BUDDHIST_ERA)) for year in range(2400, 2700))
        )
    eras = names.pairs("era")
    counted = {f"{era}{year}": str(int(before) + year) for era, before in eras.items() for year in range(1, 65)}
    return one_of(
        seq(one_of("1", "2"), digits(3)),
        mapping(counted | {f"{era}元": str(int(before) + 1) for era, before in eras.items()}),
    )


def date_rules(names: Names) -> Iterator[Rule]:
    """A day that the calendar lacks, such as 31 February, is still matched, so that its numbers are not."""
    year = seq(insert(f"{OPEN}date|"), _years(names))
    no_year = insert(f"{OPEN}date|-")
    month, day = seq(insert("-"), _padded(1, 12)), seq(insert("-"), _padded(1, 31))
    end = Context(one_of(names.end, seq("T", DIGIT)), unless=one_of(seq(one_of(list("./:,")), DIGIT), seq(GAP, "%")))

    def rule(name: str, parts: Sequence[Fst], order: Sequence[int] = (), first: str = "") -> Rule:
        body, places = [*parts, insert(CLOSE)], [*order, len(parts)] if order else ()
        return Rule("date", name, body, order=places, before=START, after=end, when={"order": first} if first else {})

    year_mark, day_mark = (seq(GAP, names.words(role)) for role in ("year mark", "day mark"))
    last_year = _then(year, maybe(year_mark))
    for mark in "/", "-", ".", ". ":
        days, months = _then(day, mark), _then(month, mark)
        yield rule("year-first", [_then(year, mark), months, day])
        yield rule("day-first", [days, months, last_year], (2, 1, 0), "day")
        yield rule("month-first", [months, days, last_year], (2, 0, 1), "month")
    numbered = _then(month, GAP, names.words("month mark"))
    named = one_of(seq(insert("-"), names.months), numbered)
    # A dot after the last word may be a full stop.
    last_named = (without(repeat(ANY_BYTE), seq(repeat(ANY_BYTE), ".")) @ named).optimize()
    ranked = _then(day, maybe(one_of(names.words("ordinal mark"), day_mark)))
    link = one_of(GAP, "-", "/", ", ", seq(" ", names.words("in a date"), " "))
    day_then, month_then, year_then = (
        _then(each, link) for each in (_then(ranked, maybe(".")), named, _then(last_year, maybe(".")))
    )
    lead = delete(maybe(names.words("before day"), " "))
    # 11月 is no first of January.
    is_word = seq(without(ANY_BYTE, DIGIT), repeat(ANY_BYTE, 0))
    yield rule("named", [day_then, is_word @ month_then, last_year], (2, 1, 0))
    yield rule("month", [no_year, numbered])
    yield rule("named.month-first", [month_then, seq(lead, day_then), last_year], (2, 0, 1))
    yield rule("named.year-first", [year_then, month_then, ranked])
    yield rule("no-day", [month_then, last_year], (1, 0))
    yield rule("no-year", [no_year, day_then, is_word @ last_named], (0, 2, 1))
    yield rule("no-year.month-first", [no_year, _then(named, one_of(GAP, "-")), seq(lead, ranked)])
    marked = _then(year, maybe("."), year_mark)
    yield rule("year", [marked])
    yield rule("no-day.year-first", [_then(marked, GAP), last_named])
    yield rule("named.year-day", [_then(marked, GAP), day_then, is_word @ last_named], (0, 2, 1))
    yield rule("named.year-first", [_then(marked, GAP), month_then, ranked])


def _then(piece: Fst, *skipped: Fst | str) -> Fst:
    return seq(piece, delete(seq(*skipped))).optimize()


def _hours(shift: Callable[[int], int]) -> Fst:
    return mapping((typed, f"{shift(hour):02}") for hour in range(13) for typed in (str(hour), f"{hour:02}"))


def time_rules(names: Names) -> Iterator[Rule]:
    opening, closing, hour = insert(f"{OPEN}time|"), insert(CLOSE), _padded(0, 24)
    two = seq(between(0, 5), DIGIT)
    colon = seq(":", two, maybe(":", two, maybe(".", digits(1, 6))))
    dotted = seq(cross(".", ":"), two)
    # 14 h 30, 3時5分
    count = one_of(two, _then(_padded(0, 59), GAP, names.words("minute mark")))
    seconds = maybe(cross(GAP, ":"), _padded(0, 59), delete(seq(GAP, names.words("second mark"))))
    mark = seq(GAP, names.words("hour mark"))
    marked = one_of(seq(cross(seq(mark, GAP), ":"), count, seconds), cross(seq(mark, names.words("half")), ":30"))
    full = insert(":00")
    said = seq(GAP, names.words("after time"))
    sure = one_of(
        colon, marked, _then(one_of(colon, dotted, full), said), cross(seq(GAP, names.words("sure hour mark")), ":00")
    )
    any_rest = one_of(sure, dotted, full, cross(mark, ":00"))
    end = Context(NUMBER_END, unless=one_of(seq(one_of(list(".,:")), DIGIT), names.words("no time")))

    def rule(name: str, *parts: Fst, before: Context = START) -> Rule:
        return Rule("time", name, [opening, *parts, closing], before=before, after=end, cost=CERTAIN + 2)

    yield rule("clock", hour, sure)
    announced = Context(seq(WORD_START, names.words("before time"), GAP))
    yield rule("announced", hour, one_of(dotted, cross(mark, ":00")), before=announced)
    halves = {
        "morning": _hours(lambda hour: hour % 12),
        "afternoon": one_of(_hours(lambda hour: hour % 12 + 12), _padded(13, 23)),
        "night": one_of(_hours(lambda hour: hour % 12 + 12 * (5 < hour < 12)), _padded(13, 23)),
    }
    for half, hours in halves.items():
        yield rule(half, hours, any_rest, delete(seq(GAP, names.words(half))))
        yield rule(
            f"{half}.first", delete(seq(names.words(f"{half} first"), GAP)), hours, one_of(sure, cross(mark, ":00"))
        )
    elapsed = seq(insert(f"{OPEN}elapsed|"), digits(2, 4), ":", two, ":", two, closing)
    yield Rule("duration", "elapsed", elapsed, before=START, after=end, cost=CERTAIN + 3)
