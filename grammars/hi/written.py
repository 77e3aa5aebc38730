"""Hindi words from speech recognition, as digits and signs."""

from collections.abc import Iterator
from dataclasses import replace
from decimal import Decimal

from textnorm.fst.build import (
    Context,
    Grammar,
    Rule,
    cross,
    delete,
    inputs,
    insert,
    mapping,
    maybe,
    one_of,
    repeat,
    seq,
)
from textnorm.grammar import varied, written
from textnorm.grammar.costs import CERTAIN, SPECIFIC, USUAL
from textnorm.grammar.digits import digits, integer, padded
from textnorm.grammar.edges import END, after, before
from textnorm.grammar.evaluation import patterns_of
from textnorm.grammar.features import Features
from textnorm.grammar.guards import heard
from textnorm.grammar.inverse import SCALES, Inverse, invert_lowercase, lower
from textnorm.grammar.numerals import cardinal
from textnorm.grammar.varieties import transliterated
from textnorm.grammar.writing import inverse_of, unit_words, with_variants

from .language import DEVANAGARI_DIGITS, EQUIVALENTS, HINDI, TABLES, WORDS

# Up to खरब. The larger scale words are everyday nouns: एक शंख is a conch.
_MOST_DIGITS = 13
# People leave out the dot below a letter, and type either nasal sign.
_SPELLINGS = {"ज़": ["\u095b", "ज"], "फ़": ["\u095e", "फ"], "ड़": ["\u095c", "ड"], "ढ़": ["\u095d", "ढ"], "ँ": ["ं"]}


def grammar() -> Grammar:
    inverse = _inverse()
    shared = written(HINDI, [*_numbers(inverse), *_dates(inverse)], inverse, sign_first=True, tight="%‰")
    rules = [
        replace(rule, when={**rule.when, "scales": "words"})
        if any(part is inverse.scaled for part in rule.parts)
        else rule
        for rule in shared.rules
    ]
    latin = replace(
        shared,
        rules=rules,
        options={**shared.options, **SCALES},
        equivalents={" ": ["\u00a0"], **EQUIVALENTS, **_SPELLINGS},
    )
    return varied({"latin": latin, "devanagari": transliterated(latin, DEVANAGARI_DIGITS)}, option="digits")


def _quarters() -> dict[str, Decimal]:
    """सवा adds a quarter, साढ़े a half, and पौने takes a quarter off."""
    values = {"डेढ़": Decimal("1.5"), "ढाई": Decimal("2.5")}
    for word, least, more in ("सवा", 1, "0.25"), ("साढ़े", 3, "0.5"), ("पौने", 2, "-0.25"):
        values |= {f"{word} {WORDS[count]}": count + Decimal(more) for count in range(least, 100)}
    return values


def _inverse() -> Inverse:
    plain = invert_lowercase(cardinal(HINDI, integer(_MOST_DIGITS), Features()))
    below_hundred = (plain @ digits(1, 2)).optimize()
    rest = one_of(insert("00"), seq(delete(" "), below_hundred @ padded()))
    hundreds = seq(one_of(seq(below_hundred @ digits(2), delete(" ")), insert("1")), delete("सौ"), rest)
    counts = _quarters() | {"सवा": Decimal("1.25")}
    parts = mapping(
        (f"{said} {WORDS[10**zeros]}", str(int(count * 10**zeros)))
        for said, count in counts.items()
        for zeros in (2, 3, 5, 7, 9)
    )
    inverse = inverse_of(HINDI, one_of(plain, hundreds, parts), (plain @ digits(1)).optimize())
    halves = with_variants(HINDI, mapping((said, str(count)) for said, count in _quarters().items()))
    # 12,34,567
    grouping = seq(digits(1, 2), repeat(seq(insert(","), digits(2)), 0), insert(","), digits(3)).optimize()
    kept = {word: word for word in TABLES.listed("heard", "kept scale")}
    return replace(
        inverse,
        kept_scales=kept,
        count_digits=4,
        halves=halves,
        grouping=grouping,
        scales=one_of(inverse.scales, lower(kept)),
    )


def _numbers(inverse: Inverse) -> Iterator[Rule]:
    ending = mapping((each, each.replace("ँ", "ं")) for each in TABLES.listed("words", "ordinal ending"))
    ordinal = seq(inverse.whole @ digits(1, 7), ending).optimize()
    yield inverse.rule("ordinal", "ordinal", ordinal)
    yield from inverse.small("ordinal", ordinal, inputs(ending))
    yield inverse.rule(
        "fraction",
        "fraction",
        inverse.sign,
        inverse.whole,
        cross(seq(" ", heard(HINDI, "over"), " "), "/"),
        inverse.whole,
    )
    side = inverse.within(1, 9999)
    yield inverse.rule("measure", "size", side, cross(" बाई ", "x"), side)
    units = mapping(
        (f" {unit.noun.inflected({})}", f" {unit.written[0]}")
        for unit in HINDI.units
        if unit.kind == "measure" and not unit.use
    )
    yield inverse.rule("measure", "quarters.unit", inverse.halves, units, cost=SPECIFIC)
    yield inverse.rule("measure", "size.unit", side, cross(" बाई ", "x"), side, units)
    # साढ़े बीस must not become साढ़े 20.
    no_unit = Context(inverse.word_end)
    yield Rule(
        "fraction", "quarters", inputs(inverse.halves), before=inverse.start, after=no_unit, cost=USUAL + 5, keep=True
    )
    yield inverse.rule(
        "measure",
        "quarters",
        inverse.halves,
        after=Context(before(one_of(unit_words(HINDI), lower(TABLES.listed("words", "halved"))))),
        cost=SPECIFIC,
    )
    country = seq(cross("प्लस ", "+"), repeat(seq(inverse.digit, delete(" ")), 1, 3), insert(" "))
    mobile = seq(inverse.digit, repeat(seq(delete(" "), inverse.digit), 9, 9))
    yield inverse.rule("telephone", "international", seq(country, mobile).optimize())
    house = seq(inverse.digit, repeat(seq(delete(" "), inverse.digit), 1, 2))
    yield inverse.rule("address", "house", house, before=Context(after(heard(HINDI, "label"))), cost=USUAL + 1)


def _dates(inverse: Inverse) -> Iterator[Rule]:
    month = one_of(patterns_of(HINDI).machine("month-name"))
    day = inverse.within(1, 31)
    yield inverse.rule("date", "day", day, after=Context(before(month)), cost=SPECIFIC)
    year = inverse.within(1100, 2099)
    yield inverse.rule("date", "month-first", day, cross(" ", ", "), year, before=Context(after(month)), cost=SPECIFIC)
    yield inverse.rule(
        "date",
        "day",
        inverse.within(2, 9),
        before=Context(after(month)),
        after=Context(one_of("\n", "।", ",", " को")),
        cost=SPECIFIC,
    )
    hour, sixtieths = inverse.within(0, 24), (inverse.within(0, 59) @ padded()).optimize()
    seconds = seq(cross(" ", ":"), sixtieths, delete(" सेकंड"))
    link = cross(one_of(" बजकर ", " बज कर ", " बजके ", " बज के "), ":")
    yield inverse.rule(
        "time", "minutes", hour, link, sixtieths, delete(" मिनट"), maybe(seconds), after=END, cost=CERTAIN
    )
    on_the_clock = Context(before("बजे"))
    yield inverse.rule("time", "hour", hour, after=on_the_clock, cost=SPECIFIC)
    yield inverse.rule("time", "seconds", hour, cross(" बजे", ":00"), seconds, after=END, cost=CERTAIN)
    yield inverse.rule(
        "date",
        "era",
        inverse.within(1, 2099),
        cross(" ", " "),
        mapping({"ईसवी": "ई.", "ईस्वी": "ई.", "ईसा पूर्व": "ई.पू."}),
        cost=SPECIFIC,
    )
    quarters = inverse.halves @ seq(digits(1, 2), mapping({".25": ":15", ".5": ":30", ".75": ":45"}))
    yield inverse.rule("time", "quarters", quarters.optimize(), after=on_the_clock, cost=SPECIFIC - 1)
