"""Times of day, which take ordinals, and lengths of time written with colons, which take cardinals."""

from collections.abc import Iterator
from functools import cache

from textnorm.fst.build import DIGIT, Context, Fst, Rule, cross, delete, insert, maybe, one_of, repeat, seq, unpacked

from ...common.digits import between, digits, padded_or_not, two_digits
from ...common.latin import DASH, GAP, NUMBER_END, WORD_END, WORD_START, any_case
from ...common.tiers import CERTAIN, SPECIFIC
from ..agreement import next_word
from ..government import CONJUNCTION, after_word, by_preposition
from ..morphology import ACC, CASES, DAT, FEM, GEN, INS, NOM, Case, Form, word
from ..numerals import ENDS_AS, cardinal, ordinal
from ..writing import LOWER, words
from .ordinals import ORDINAL_DASH
from .styles import STYLES

_HOUR = word("valanda")
_HOURS = padded_or_not(0, 24)
_UNIT = seq(maybe(GAP), one_of("val.", "val", "h"))
_MARK = one_of(":", ".")
_LENGTH_BEFORE = after_word(words("duration"))
# po 2 val. is "in two hours", but po 18 val. is "after six".
_SHORT_LENGTH_BEFORE = after_word(one_of(words("duration"), any_case(["po", "prieš", "apie", "maždaug"])))
_LENGTH_AFTER = seq(GAP, one_of("per", "trukm", "darbo", "ilgiau", "trumpiau", "anksčiau", "vėliau", "kelio", "prieš"))
_ANNOUNCES_LENGTH = {
    NOM: "laikas trukmė rekordas",
    ACC: "per truko trunka truks užtruko užtrunka",
    DAT: "likus praėjus",
}
_NOT_A_NUMBER = Context(NUMBER_END, unless=seq(one_of(":", ","), DIGIT))


def rules() -> Iterator[Rule]:
    for pronominal, style in STYLES:
        for case in (ACC, GEN, INS, DAT):
            yield from _clock(case, pronominal, style)
    for case in _ANNOUNCES_LENGTH:
        yield from _durations(case)


@cache
def _counted(noun: str, case: Case, written: str = "two") -> Fst:
    """A space, a number and its noun. 00 is silent."""
    numbers = {"two": two_digits(1, 59), "any": padded_or_not(1, 99)}[written]
    counted = [
        seq(
            insert(" "),
            cardinal(numbers @ ending, case, FEM),
            insert(f" {word(noun).inflected(*count.noun_form(case))}"),
        )
        for count, ending in ENDS_AS.items()
    ]
    return one_of(counted, delete("00"))


def _clock(case: Case, pronominal: bool, style: dict[str, str]) -> Iterator[Rule]:
    def rule(name: str, body: list[Fst], before: Context, after: Context, cost: int = SPECIFIC) -> Rule:
        return Rule("time", f"{name}.{case}", body, before=before, after=after, cost=cost, when=style)

    def unless(veto: Fst) -> Context:
        return Context(*before.cues, unless=veto)

    def hours(written: Fst) -> Fst:
        return ordinal(written, Form(case, FEM), pronominal)

    hour, noun = hours(_HOURS), f" {_HOUR.inflected(case)}"
    # "At" a time, the hour is in the accusative and the minutes are only named.
    minutes_case = NOM if case is ACC else case
    minutes = _counted("minutė", minutes_case)
    seconds = maybe(delete(":"), _counted("sekundė", minutes_case))
    unit = delete(one_of(_UNIT, seq(GAP, one_of(_HOUR.inflected(each) for each in CASES))))
    with_colon, with_either = ([hour, cross(mark, noun), minutes, seconds] for mark in (":", _MARK))
    before, end = by_preposition(case, ACC), Context(WORD_END)

    yield rule("clock", [*with_either, unit], before, end)
    yield rule("clock", with_colon, before, _NOT_A_NUMBER)
    whole = cross(_UNIT, noun)
    not_a_length = Context(WORD_END, unless=_LENGTH_AFTER)
    yield rule("hour", [hours(one_of(between(7, 23), two_digits(0, 9))), whole], unless(_LENGTH_BEFORE), not_a_length)
    yield rule("hour", [hours(between(1, 6)), whole], unless(_SHORT_LENGTH_BEFORE), not_a_length)
    yield rule("hour", [hour, whole], before, Context(next_word(words("day-part"))))
    spelled_minutes = [delete(GAP), _counted("minutė", minutes_case, "any"), delete(seq(maybe(GAP), "min", maybe(".")))]
    yield rule("clock", [hours(between(7, 23)), whole, *spelled_minutes], unless(_LENGTH_BEFORE), end)

    later = seq(one_of(seq(GAP, "iki", GAP), CONJUNCTION), digits(1, 2), maybe(_MARK, digits(2)), _UNIT, WORD_END)
    yield rule("clock.first", with_either, before, Context(later))
    if case is GEN:
        since = Context(after_word(any_case(["nuo", "tarp"]), seq()))
        yield rule("hour.first", [hour], since, Context(later))
        yield rule("hour.last", [hour, whole], Context(after_word(any_case(["iki", "nuo"]), seq())), not_a_length)
        free = Context(WORD_START, unless=after_word(one_of(any_case(["nuo", "apie", "tarp"]), words("duration"))))
        start, to = insert("nuo "), cross(DASH, " iki ")
        yield rule("range", [start, *with_either, to, *with_either, unit], free, end, SPECIFIC - 10)
        yield rule("range", [start, *with_colon, to, *with_colon], free, _NOT_A_NUMBER, SPECIFIC - 10)
        yield rule("range", [start, hour, to, hours(between(7, 24)), whole], free, not_a_length, SPECIFIC - 10)
    yield rule("range", [*with_either, ORDINAL_DASH, *with_either, unit], before, end)
    yield rule("range", [hour, ORDINAL_DASH, hours(between(7, 24)), whole], unless(_LENGTH_BEFORE), not_a_length)


def _durations(case: Case) -> Iterator[Rule]:
    """truko 1:30, laikas 2:15:30. Of two fields the first is hours if `val.` follows, and else minutes."""
    cue = any_case(_ANNOUNCES_LENGTH[case].split())
    before = Context(after_word(cue, seq(maybe("-", GAP), maybe(words("filler"), GAP))))
    hours, minutes, seconds = (_counted("valanda", case, "any"), _counted("minutė", case), _counted("sekundė", case))
    colon, first_space = delete(":"), seq(delete(" "), repeat(one_of(LOWER, " ")))
    hours_first, minutes_first = (unpacked(each) @ first_space for each in (hours, _counted("minutė", case, "any")))
    minute_unit = delete(maybe(maybe(GAP), "min", maybe(".")))
    for body in (
        [hours_first, colon, minutes, colon, seconds, delete(maybe(_UNIT))],
        [hours_first, colon, minutes, delete(_UNIT)],
        [minutes_first, colon, seconds, minute_unit],
    ):
        yield Rule("time", f"duration.{case}", body, before=before, after=_NOT_A_NUMBER, cost=CERTAIN)
