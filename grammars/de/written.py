"""German words from speech recognition, as digits and signs."""

from collections.abc import Iterator
from dataclasses import replace

from textnorm.fst.build import (
    Context,
    Fst,
    Grammar,
    Rule,
    cross,
    delete,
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
from textnorm.grammar import written
from textnorm.grammar.addresses import address_rules
from textnorm.grammar.costs import SPECIFIC, USUAL
from textnorm.grammar.digits import between, integer, padded
from textnorm.grammar.edges import END, WORD_END, before
from textnorm.grammar.inverse import Inverse, invert_lowercase, lower, stop
from textnorm.grammar.language import MOST_DIGITS
from textnorm.grammar.writing import inverse_of, unit_words, with_variants

from .language import GERMAN, NUMERALS, TABLES, Numerals, fraction

# Recognizers split number words anywhere, and speakers drop "ein" and add "und".
_LOOSE = Numerals(maybe(insert(" ")), insert(one_of("", " ", "und", " und ")), hundred=["ein", ""])
_ENDING = delete(seq("e", maybe(one_of(list("mnrs")))))


def grammar() -> Grammar:
    digit = one_of(invert_lowercase(NUMERALS.cardinal(integer(1))), cross("zwo", "2"))
    inverse = inverse_of(GERMAN, invert_lowercase(_LOOSE.cardinal(integer(MOST_DIGITS))), digit)
    count = one_of(inverse.within(2, 99), cross("ein", "1"))
    halves = one_of(seq(count, cross(seq(maybe(" "), "einhalb"), ",5")), cross("anderthalb", "1,5"))
    inverse = replace(inverse, places=_places(inverse), compounds=True, halves=halves)
    return written(GERMAN, [*address_rules(GERMAN, digit), *_numbers(inverse), *_times(inverse)], inverse, tight="")


def _places(inverse: Inverse) -> Fst:
    """In "eins Komma fünf und zwanzig", the 20 may be a number of its own."""
    anything = repeat(ANY_BYTE, 0)
    number = without(anything, seq(anything, " und", anything)) @ inverse.within(10, 999)
    as_number = seq(repeat(cross("null ", "0"), 0), number)
    return seq(cross(" komma ", ","), one_of(join(inverse.digit, delete(" ")), as_number)).optimize()


def _numbers(inverse: Inverse) -> Iterator[Rule]:
    stem = with_variants(GERMAN, invert_lowercase(_LOOSE.ordinal(integer(6))))
    ordinal = seq(stem, _ENDING, insert("."), stop()).optimize()
    yield inverse.rule("ordinal", "ordinal", ordinal)
    yield from inverse.small("ordinal", ordinal, ".")
    month = Context(before(lower(row["name"] for row in TABLES.rows("months"))))
    yield inverse.rule("date", "day", ordinal @ seq(between(1, 31), "."), after=month, cost=SPECIFIC)
    yield inverse.rule("date", "year", invert_lowercase(between(1100, 1999) @ _LOOSE.year), cost=USUAL + 1)
    no_amount = inverse.end(before(unit_words(GERMAN)))
    short = [inverse.within(17, 20), delete(maybe(" ")), inverse.within(10, 99)]
    yield inverse.rule("date", "year.short", *short, after=no_amount, cost=USUAL + 2)
    fractions = invert_lowercase(fraction(_LOOSE))
    yield inverse.rule("fraction", "fraction", inverse.sign, fractions, cost=USUAL + 3)
    # Everyday shares, and ein Viertel is also a part of town.
    shares = one_of("ein halb", "ein drittel", "zwei drittel", "ein viertel", "drei viertel")
    yield Rule("fraction", "share", shares, before=inverse.start, after=END, keep=True)
    cents = [inverse.counting, cross(" euro ", ","), inverse.within(10, 99), insert(" €")]
    no_noun = Context(without(WORD_END, " ", "-"), before(one_of("und", "oder", "für", "pro", "im", "am", "das")))
    yield inverse.rule("money", "coins", *cents, after=no_noun, cost=SPECIFIC)
    # zwischen drei und zwanzig
    yield Rule("cardinal", "between", seq("zwischen ", inverse.within(2, 9), " und "), before=inverse.start, keep=True)


def _times(inverse: Inverse) -> Iterator[Rule]:
    hour = (inverse.counting @ between(0, 24)).optimize()
    no_amount = inverse.end(before(unit_words(GERMAN)))
    exact = [hour, cross(seq(maybe(" "), "uhr", maybe(" ")), ":"), inverse.within(1, 59) @ padded(), insert(" Uhr")]
    yield inverse.rule("time", "exact", *exact, after=no_amount, cost=SPECIFIC)
    yield inverse.rule(
        "time", "hour", one_of(inverse.within(0, 24), cross("ein", "1")), after=Context(before("uhr")), cost=SPECIFIC
    )
    earlier = inverse.within(1, 12) @ mapping((str(value), str(value - 1 or 12)) for value in range(1, 13))
    count = seq(inverse.within(1, 29), delete(maybe(" minuten")))
    to = count @ mapping((str(value), f":{60 - value} Uhr") for value in range(1, 30))
    around_half = one_of(
        seq(inverse.within(1, 14) @ mapping((str(n), f":{30 + sign * n} Uhr") for n in range(1, 15)), delete(words))
        for sign, words in ((-1, " vor halb "), (1, " nach halb "))
    )
    quarter = cross(one_of("viertel vor ", "dreiviertel "), ":45 Uhr")
    before_hour = one_of(seq(to, delete(" vor ")), around_half, cross("halb ", ":30 Uhr"), quarter)
    past = one_of(seq(insert(":"), count @ padded(), cross(" nach ", " Uhr")), cross("viertel nach ", ":15 Uhr"))
    for offset, whole in (before_hour, earlier), (past, inverse.within(1, 12)):
        body = offset, whole, delete(maybe(" uhr"))
        yield inverse.rule("time", "offset", *body, order=(1, 0, 2), after=no_amount, cost=SPECIFIC)
