"""Digits that name rather than count: telephone numbers, codes, versions and network addresses."""

from collections.abc import Iterator

from textnorm.fst.build import DIGIT, Context, Fst, Rule, cross, delete, join, maybe, one_of, repeat, seq, without

from .digits import between, digits
from .language import AFTER_DIGITS, Language
from .latin import GAP, START, WORD_START
from .tiers import CERTAIN, SPECIFIC, USUAL

GROUPS = join(repeat(DIGIT), one_of(" ", "-"))
BRACKETED = seq("(", maybe("+"), GROUPS, ")", maybe(" "), GROUPS)
TELEPHONE = one_of(GROUPS, BRACKETED, seq(GROUPS, maybe(" "), BRACKETED))


def with_digits(shape: Fst, least: int, most: int) -> Fst:
    """Narrows a shape to so many digits, whatever stands between them."""
    other = repeat(one_of(list(" -()+/.")), 0)
    return (shape @ seq(other, repeat(seq(DIGIT, other), least, most)).optimize()).optimize()


def rules(language: Language) -> Iterator[Rule]:
    yield from _telephones(language)
    tables, run = language.tables, language.digit_run
    named = Context(seq(WORD_START, tables.words("code"), maybe(maybe(" "), ":"), maybe(GAP)))
    long = seq(digits(3), repeat(DIGIT))
    yield Rule(
        "digit", "announced", language.digit_by_digit, only=long, before=named, after=AFTER_DIGITS, cost=SPECIFIC
    )
    # Two numbers with a dash are a range, unless one starts with a zero.
    pair = one_of(seq("0", repeat(DIGIT), "-", repeat(DIGIT)), seq(repeat(DIGIT), "-0", repeat(DIGIT)))
    series = one_of(pair, seq(repeat(DIGIT), repeat(seq("-", repeat(DIGIT)), 2)))
    yield Rule("digit", "series", join(run, "-"), only=series, after=AFTER_DIGITS, cost=USUAL + 20)
    long_series = with_digits(series, 7, 40)
    yield Rule("digit", "long-series", _in_groups(language), only=long_series, after=AFTER_DIGITS, cost=USUAL + 10)

    dotted = join(run, cross(".", language.say("version point")))
    parts = seq(repeat(DIGIT), repeat(seq(".", repeat(DIGIT)), 1 + (language.point == ".")))
    yield Rule("version", "dotted", dotted, only=parts, after=AFTER_DIGITS, cost=USUAL + 10)
    several = seq(repeat(DIGIT), repeat(seq(".", repeat(DIGIT))))
    version = Context(seq(WORD_START, tables.words("version"), GAP))
    yield Rule("version", "announced", dotted, only=several, before=version, after=AFTER_DIGITS, cost=CERTAIN)
    prefixed = [cross(one_of("v", "V"), language.say("version").lstrip()), dotted]
    yield Rule("version", "prefixed", prefixed, only=seq(one_of("v", "V"), several), before=START, after=AFTER_DIGITS)
    network = join(language.digit_by_digit, cross(".", language.say("dot")))
    four = seq(between(0, 255), repeat(seq(".", between(0, 255)), 3, 3))
    yield Rule("electronic", "network", network, only=four, after=AFTER_DIGITS, cost=USUAL + 5)


def _in_groups(language: Language) -> Fst:
    """Digit by digit, with a pause between groups."""
    separator = one_of(" ", "-", ".", "/", " / ", "(", ")", " (", ") ", ")-")
    plus = cross(seq("+", maybe(" ")), language.say("plus").lstrip())
    groups = join(language.digit_by_digit, cross(separator, ", " if language.space else " "))
    return seq(delete(maybe("(")), maybe(plus), groups).optimize()


def _telephones(language: Language) -> Iterator[Rule]:
    body = _in_groups(language)
    international = one_of(seq("+", TELEPHONE), seq("(+", GROUPS, ")", maybe(" "), GROUPS))
    in_threes = seq("+", digits(1, 3), repeat(seq(" ", digits(3)), 0, 2))
    area = seq("0", digits(1, 4))
    national = one_of(seq(area, one_of(" ", "-", "/", " / "), GROUPS), seq("(", area, ")", maybe(" "), GROUPS))
    short_date = seq(digits(2), "-", digits(2), "-", digits(4))
    american = one_of(
        seq(maybe("1", one_of("-", " ")), "(", digits(3), ")", maybe(one_of(" ", "-")), digits(3), "-", digits(4)),
        (seq(maybe("1", mark), digits(3), mark, digits(3), mark, digits(4)) for mark in "-."),
    )
    shapes = one_of(
        without(with_digits(international, 8, 15), in_threes),
        without(with_digits(national, 9, 13), short_date),
        american,
    )
    yield Rule("telephone", "shape", body, only=shapes, before=START, after=AFTER_DIGITS, cost=SPECIFIC - 20)
    named = Context(seq(WORD_START, language.tables.words("telephone"), maybe(":"), maybe(GAP)))
    announced = with_digits(seq(maybe("+"), TELEPHONE), 3, 15)
    yield Rule("telephone", "announced", body, only=announced, before=named, after=AFTER_DIGITS, cost=CERTAIN + 1)
