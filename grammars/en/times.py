"""Clock times and durations."""

from collections.abc import Iterator

from textnorm.fst.build import Context, Fst, Rule, cross, delete, inputs, insert, maybe, one_of, seq, without

from ..common.digits import NONZERO, between, digits, padded_or_not
from ..common.language import AFTER_DIGITS
from ..common.latin import END, START, before
from ..common.tiers import SPECIFIC, USUAL
from .numerals import Variety

HALF_DAY = {"A M": ["am", "AM", "a.m.", "A.M.", "a.m", "A.M", "a. m.", "A. M."]}
HALF_DAY["P M"] = [form.replace("a", "p").replace("A", "P") for form in HALF_DAY["A M"]]


def rules(variety: Variety) -> Iterator[Rule]:
    language, cardinal = variety.language, variety.cardinal
    minutes = seq(insert(" "), one_of(seq("0", NONZERO), between(10, 59)) @ variety.pair)
    hour, any_hour = cardinal(padded_or_not(1, 12)), cardinal(padded_or_not(0, 24))
    late_hour = cardinal(one_of(between(13, 24), padded_or_not(0, 0)))

    def clock(mark: str) -> Fst:
        whole = one_of(seq(hour, cross(f"{mark}00", " o'clock")), seq(late_hour, cross(f"{mark}00", " hundred")))
        return one_of(whole, seq(any_hour, delete(mark), minutes)).optimize()

    bare = seq(any_hour, maybe(delete(one_of(":", ".")), one_of(delete("00"), minutes))).optimize()
    half_day = seq(language.gap, one_of(cross(one_of(forms), name) for name, forms in HALF_DAY.items())).optimize()
    yield Rule("time", "half-day", [bare, half_day], before=START, after=END, cost=SPECIFIC)
    span = [bare, maybe(half_day), language.to, bare, half_day]
    yield Rule("time", "half-day.range", span, before=START, after=END, cost=SPECIFIC)
    yield Rule("time", "clock", clock(":"), before=START, after=AFTER_DIGITS, cost=SPECIFIC)
    yield Rule("time", "range", [clock(":"), language.to, clock(":")], before=START, after=AFTER_DIGITS, cost=SPECIFIC)
    yield Rule("time", "clock", bare, after=Context(before(one_of("o'clock", "o’clock"))), cost=SPECIFIC - 1)
    zone = Context(before(variety.tables.words("zone")))
    yield Rule("time", "clock", clock("."), before=START, after=zone, cost=SPECIFIC)

    def counted(amount: Fst, unit: str) -> Fst:
        return one_of(cross(one_of("1", "01"), f"one {unit}"), seq(cardinal(amount), insert(f" {unit}s")))

    sixty = one_of(padded_or_not(0, 0), padded_or_not(2, 59))
    hours = counted(one_of(sixty, between(60, 99)), "hour")
    duration = [hours, cross(":", " "), counted(sixty, "minute"), cross(":", " and "), counted(sixty, "second")]
    shape = seq(digits(1, 2), ":", digits(2), ":", digits(2))
    yield Rule("time", "duration", duration, only=shape, before=START, after=AFTER_DIGITS, cost=SPECIFIC)
    some = without(inputs(sixty), "0", "00") @ sixty
    seconds = [bare, one_of(delete(":00"), seq(cross(":", " and "), counted(some, "second"))), half_day]
    yield Rule("time", "seconds", seconds, before=START, after=END, cost=SPECIFIC + 1)
    # A lap time or a verse: 27:37
    yield Rule(
        "time", "minutes", [cardinal(between(25, 199)), delete(":"), minutes], after=AFTER_DIGITS, cost=USUAL - 9
    )
