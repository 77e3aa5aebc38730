"""English words from speech recognition, as digits and signs."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace

from textnorm.fst.build import (
    Context,
    Fst,
    Grammar,
    Rule,
    cross,
    delete,
    inputs,
    insert,
    join,
    mapping,
    maybe,
    one_of,
    repeat,
    seq,
    without,
)
from textnorm.fst.build.builders import ANY_BYTE
from textnorm.grammar import Language, written
from textnorm.grammar.addresses import address_rules
from textnorm.grammar.costs import CERTAIN, SPECIFIC, USUAL
from textnorm.grammar.digits import between, digits, integer, padded, two_digits
from textnorm.grammar.edges import END, LINE_EDGE, WORD_END, after, before
from textnorm.grammar.evaluation import patterns_of
from textnorm.grammar.inverse import Inverse, invert_lowercase, lower, stop
from textnorm.grammar.language import MOST_DIGITS
from textnorm.grammar.writing import inverse_of, unit_words

from .language import AMERICAN, cardinals, ordinals

_ZERO = one_of("zero", "oh", "o", "nought")
_PERIODS = seq(one_of("year", "month", "week", "day", "time"), maybe("s"))
_ANYTHING = repeat(ANY_BYTE, 0)


def grammar(language: Language = AMERICAN, own: Callable[[Inverse], Iterable[Rule]] = lambda inverse: ()) -> Grammar:
    cardinal = cardinals("", " and")
    ordinal = invert_lowercase(ordinals("", " and")(integer(7)))
    plain = invert_lowercase(cardinal(integer(MOST_DIGITS)))
    # a hundred; eleven hundred and five
    article = seq(
        cross("a ", "one "), lower(["hundred"], (row["one"] for row in language.tables.rows("scales"))), _ANYTHING
    )
    rest = one_of(insert("00"), seq(delete(seq(maybe(" and"), " ")), invert_lowercase(cardinal(two_digits(1, 99)))))
    centuries = seq(invert_lowercase(cardinal(without(between(11, 99), seq(digits(1), "0")))), delete(" hundred"))
    hundreds = seq(centuries, rest)
    digit = one_of(invert_lowercase(cardinal(digits(1))), cross(_ZERO, "0"))
    ordinal = one_of(ordinal, seq(centuries, delete(seq(maybe(" and"), " ")), ordinal @ between(1, 99) @ padded()))
    twice = one_of(
        cross(f"{word} {name}", str(value) * times)
        for word, times in (("double", 2), ("triple", 3))
        for value, name in [*language.tables.names("cardinal").items(), (0, "oh"), (0, "o")]
        if value < 10
    )
    whole = one_of(plain, article @ plain, hundreds)
    inverse = replace(inverse_of(language, whole, digit), digit=one_of(digit, twice), articles=["a"])
    rules = [
        *address_rules(language, digit),
        *_numbers(language, inverse, ordinal, digit),
        *own(inverse),
        *_dates(language, inverse, ordinal),
        *_times(language, inverse),
    ]
    return written(language, rules, inverse, sign_first=True)


def _pair(language: Language) -> Fst:
    return (
        seq(maybe(cross(_ZERO, "oh")), _ANYTHING) @ invert_lowercase(patterns_of(language).machine("pair"))
    ).optimize()


def _numbers(language: Language, inverse: Inverse, ordinal: Fst, digit: Fst) -> Iterator[Rule]:
    suffixes = {"1": "st", "2": "nd", "3": "rd"}
    endings = (seq(maybe(repeat(digits(1), 0), without(digits(1), "1")), last) for last in suffixes)
    special = [seq(ending, insert(suffix)) for ending, suffix in zip(endings, suffixes.values(), strict=True)]
    suffixed = (ordinal @ one_of(special, seq(without(digits(1, 7), *map(inputs, special)), insert("th")))).optimize()
    yield inverse.rule("ordinal", "ordinal", suffixed)
    yield from inverse.small("ordinal", suffixed, one_of("st", "nd", "rd", "th"))
    places = seq(cross("point ", "."), digit, repeat(seq(delete(" "), digit)))
    yield inverse.rule("decimal", "places", inverse.sign, places)
    halves = mapping({" and a half": " 1/2", " and a quarter": " 1/4", " and three quarters": " 3/4"})
    yield inverse.rule("fraction", "mixed", inverse.sign, inverse.within(1, 999), halves)

    # two forty five: before a word, it may be two things of forty five
    in_pairs = seq(inverse.within(1, 9), delete(" "), _pair(language))
    closed = Context(without(WORD_END, " ", "-"), before(one_of("b c", "a d", "bc", "ad")))
    yield inverse.rule("cardinal", "pairs", in_pairs, after=closed, cost=USUAL + 2)
    dollars = cross(" dollars", "$")
    yield inverse.rule("money", "pairs", in_pairs, dollars, order=(1, 0), cost=SPECIFIC)
    no_word = Context(without(WORD_END, " ", "-"))
    bare_cents = [inverse.counting, cross(seq(" dollar", maybe("s"), " "), "."), inverse.within(10, 99)]
    yield inverse.rule("money", "coins", insert("$"), *bare_cents, after=no_word, cost=CERTAIN)

    def group(size: int) -> Fst:
        return join(digit, delete(" ")) @ digits(size)

    dash = cross(seq(maybe(","), " "), "-")
    yield inverse.rule("telephone", "american", group(3), cross(", ", "-"), group(3), dash, group(4), cost=SPECIFIC)
    octet = one_of(join(digit, delete(" ")), inverse.within(10, 255), in_pairs) @ between(0, 255)
    yield inverse.rule(
        "electronic", "network", seq(octet, repeat(seq(cross(" dot ", "."), octet), 3, 3)), cost=SPECIFIC
    )


def _dates(language: Language, inverse: Inverse, ordinal: Fst) -> Iterator[Rule]:
    names = [row["name"] for row in language.tables.rows("months")]
    day = (ordinal @ between(1, 31)).optimize()
    year = seq(inverse.within(10, 20), delete(" "), one_of(_pair(language), cross("hundred", "00")))
    no_amount = inverse.end(before(one_of(unit_words(language), _PERIODS)))
    yield inverse.rule("date", "year", year @ between(1300, 2099), after=no_amount, cost=USUAL + 1)
    # Twelve fifteen is as likely a time.
    dated = Context(after(one_of("in", "year", "of", "since", "circa", names, lower(names))), LINE_EDGE)
    yield inverse.rule("date", "year", year @ between(1001, 1299), before=dated, after=no_amount, cost=USUAL + 1)
    yield inverse.rule(
        "date",
        "decade",
        seq(
            invert_lowercase(patterns_of(language).machine("plural-year")) @ without(digits(2, 4), "10", "100", "1000"),
            insert("s"),
        ),
    )
    # "You may first ask" holds no date.
    leads_in = one_of("on", "by", "since", "until", "from", "of", "before", "after")
    verbs = one_of("may", "march")
    sure = one_of(without(lower(names), verbs), "May", "March", seq(leads_in, " ", verbs))
    year_next = Context(seq(maybe(","), before(one_of("nineteen", "twenty", "two thousand"))))
    for cue, end in (sure, inverse.end()), (lower(names), year_next):
        yield inverse.rule(
            "date", "day", delete(maybe("the ")), day, before=Context(after(cue)), after=end, cost=SPECIFIC
        )
    yield inverse.rule(
        "date", "day-of", delete(maybe("the ")), day, delete(" of"), after=Context(before(lower(names))), cost=SPECIFIC
    )


def _times(language: Language, inverse: Inverse) -> Iterator[Rule]:
    hour = inverse.within(1, 12)
    minutes = seq(cross(" ", ":"), _pair(language) @ one_of(f"{value:02}" for value in range(60)))
    half_day = one_of(cross(one_of(f" {each} m", f" {each}m", f" {each}.m"), f" {each}.m.") for each in "ap")
    yield inverse.rule("time", "half-day", hour, maybe(minutes), half_day, stop(), after=END, cost=SPECIFIC)
    no_amount = inverse.end(before(unit_words(language)))
    at = Context(after(one_of("at", "until", "till")))
    yield inverse.rule("time", "announced", hour, minutes, before=at, after=no_amount, cost=SPECIFIC)
    yield inverse.rule(
        "time", "hour", hour, after=Context(before(one_of("o'clock", "o’clock", "oclock"))), cost=SPECIFIC
    )
    past = mapping({"half past ": ":30", "quarter past ": ":15", "a quarter past ": ":15"})
    yield inverse.rule("time", "past", past, hour, order=(1, 0), cost=SPECIFIC)
    earlier = hour @ mapping((str(value), str(value - 1 or 12)) for value in range(1, 13))
    yield inverse.rule(
        "time",
        "to",
        cross(seq(maybe("a "), "quarter to "), ":45"),
        earlier,
        order=(1, 0),
        after=no_amount,
        cost=SPECIFIC,
    )
