"""English times of day, from words to digits."""

from collections.abc import Iterator

from textnorm.fst.build import Context, Fst, Rule, cross, delete, inputs, insert, mapping, maybe, one_of, repeat, seq
from textnorm.grammar import Language
from textnorm.grammar.costs import LAST_RESORT, SPECIFIC
from textnorm.grammar.digits import padded
from textnorm.grammar.edges import END, LINE_EDGE, after, before
from textnorm.grammar.guards import heard
from textnorm.grammar.inverse import Inverse, stop
from textnorm.grammar.writing import unit_words

_OCLOCK = one_of("o'clock", "o’clock", "oclock")


def minutes_of(pair: Fst) -> Fst:
    return seq(cross(" ", ":"), pair @ one_of(f"{value:02}" for value in range(60)))


def _half_day(written: str = "ap") -> Fst:
    """Reads a m and p m, and writes them with the two letters of `written`."""
    spellings = (one_of(f" {each} m", f" {each}m", f" {each}.m") for each in "ap")
    return seq(one_of(cross(said, f" {each}.m.") for said, each in zip(spellings, written, strict=True)), stop())


def time_rules(language: Language, inverse: Inverse, pair: Fst) -> Iterator[Rule]:
    hour, minutes = inverse.within(1, 12), minutes_of(pair)
    yield inverse.rule("time", "half-day", hour, maybe(minutes), _half_day(), after=END, cost=SPECIFIC)
    yield inverse.rule("time", "hour", hour, after=Context(before(_OCLOCK)), cost=SPECIFIC)
    no_amount = inverse.end(before(one_of(unit_words(language), inverse.words)))
    # the time is; the clock on the wall says
    words = repeat(seq(one_of(" ", "'"), language.alphabet.word), 0, 4)
    exact = after(heard(language, "exact hour"))
    likely = one_of(exact, after(heard(language, "hour")), after(heard(language, "clock"), words))
    yield inverse.rule("time", "announced", hour, minutes, before=Context(likely), after=no_amount, cost=SPECIFIC)
    # By eleven fifteen may be a year.
    weak = after(heard(language, "weak hour"))
    early = inverse.within(1, 9)
    yield inverse.rule("time", "announced", early, minutes, before=Context(weak), after=no_amount, cost=SPECIFIC + 4)
    closing = Context(before(heard(language, "after hour")))
    yield inverse.rule("time", "announced", hour, minutes, after=closing, cost=SPECIFIC + 1)
    # Nineteen thirty is a year, unless nothing but a time can stand here.
    any_hour = one_of(inverse.within(13, 23), cross("zero", "0"))
    shown = after(heard(language, "clock"), one_of(" is", " says", " said", " reads", " read", " shows", " showed"))
    sure = Context(exact, shown)
    yield inverse.rule("time", "announced", any_hour, minutes, before=sure, after=no_amount, cost=SPECIFIC)
    zones = [name.lower() for name in language.tables.listed("words", "zone")]
    zone = Context(before(one_of(zones, map(" ".join, zones))))
    yield inverse.rule("time", "zone", one_of(hour, any_hour), minutes, after=zone, cost=SPECIFIC + 2)
    # from five thirty to six p m
    later = Context(before("to ", inputs(seq(hour, maybe(minutes), _half_day()))))
    yield inverse.rule("time", "range", hour, maybe(minutes), after=later, cost=SPECIFIC + 3)
    yield from _offsets(inverse, Context(likely, weak, LINE_EDGE, unless=after("from")), no_amount)


def _offsets(inverse: Inverse, announced: Context, no_amount: Context) -> Iterator[Rule]:
    """Ten past nine, and ten to nine. With no cue, five to nine p m is as likely a range."""
    hour, named = inverse.within(1, 12), delete(one_of(" minute", " minutes", " min"))
    quarter = cross(seq(maybe("a "), "quarter"), "15")
    counted = one_of(seq(inverse.within(1, 59), named), quarter)
    fives = inverse.within(5, 25) @ one_of("5", "10", "20", "25")
    past = seq(insert(":"), one_of(counted, inverse.within(1, 29), cross("half", "30")) @ padded(), delete(" past "))
    later = seq(insert(":"), one_of(counted, fives) @ padded(), delete(" after "))
    oclock = delete(seq(" ", _OCLOCK))

    def rule(*body: Fst, before: Context | None = None, after: Context = END, cost: int = SPECIFIC) -> Rule:
        order = (1, 0, *range(2, len(body)))
        return inverse.rule("time", "offset", *body, order=order, before=before, after=after, cost=cost)

    yield rule(past, hour, maybe(oclock), after=no_amount)
    yield rule(one_of(past, later), hour, _half_day())

    def to(count: Fst) -> Fst:
        rest = mapping((str(value), f":{60 - value:02}") for value in range(1, 60))
        return seq(count @ rest, delete(one_of(" to ", " till "))).optimize()

    day_part = Context(before(one_of("in the morning", "in the afternoon", "in the evening", "at night")))
    earlier = hour @ mapping((str(value), str(value - 1 or 12)) for value in range(1, 13))
    yield rule(to(one_of(seq(inverse.within(1, 29), named), quarter)), earlier, maybe(oclock), after=no_amount)
    for offset, cue in (to(one_of(counted, inverse.within(13, 29))), None), (to(fives), announced):
        cost = SPECIFIC + (cue is not None)
        yield rule(offset, earlier, oclock, before=cue, cost=cost + 1)
        yield rule(offset, earlier, before=cue, after=day_part, cost=cost + 1)
        yield rule(offset, earlier @ one_of("12", map(str, range(1, 11))), _half_day(), before=cue, cost=cost)
        # Ten to twelve p m is still in the morning.
        yield rule(offset, earlier @ "11", _half_day("pa"), before=cue, cost=cost)
    # Twenty to seven is a time, a score or odds.
    unsure = seq(inputs(inverse.within(10, 25) @ one_of("10", "20", "25")), " to ", inputs(inverse.within(1, 9)))
    at = Context(after("at"))
    yield Rule("time", "unsure", unsure, before=at, after=no_amount, cost=LAST_RESORT, keep=True)
