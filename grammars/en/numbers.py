"""Ordinals, fractions, scores, and the quantities that only English writes so."""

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
    repeat,
    seq,
    without,
)

from ..common import roman
from ..common.digits import between, digits, fraction_signs, integer
from ..common.language import AFTER_DIGITS
from ..common.latin import (
    ANY_LETTER,
    END,
    FREE,
    GAP,
    LINE_EDGE,
    NEVER,
    NUMBER_END,
    START,
    WORD_END,
    WORD_START,
    after,
    before,
)
from ..common.tables import forms_in
from ..common.tiers import CERTAIN, LAST_RESORT, SPECIFIC, USUAL
from .dates import SUFFIX
from .numerals import ALPHABET, Variety

_SERIES = Context(seq(WORD_START, ALPHABET.upper))


def rules(variety: Variety) -> Iterator[Rule]:
    language = variety.language
    ordinal = variety.ordinal(language.integer @ digits(1, 12))
    yield Rule("ordinal", "suffix", [ordinal, delete(SUFFIX)], after=END, cost=SPECIFIC)
    small = seq(variety.ordinal(integer(3)), delete(SUFFIX)).optimize()
    yield Rule("ordinal", "range", [small, language.to, small], after=END, cost=SPECIFIC)
    yield Rule("roman", "ordinal", [variety.ordinal(roman.SMALL), delete("th")], before=START, after=END, cost=SPECIFIC)
    yield Rule("ordinal", "bare", variety.ordinal(integer(3)), before=NEVER, cost=USUAL)
    # A long run with no separators names something, unless it is round or a word follows.
    long = without(seq(digits(6), repeat(DIGIT)), seq(repeat(DIGIT), "000"))
    unused = Context(NUMBER_END, unless=one_of(before(ALPHABET.word), seq(".", DIGIT)))
    cell = Context("", unless=seq(LINE_EDGE, maybe("-")))
    yield Rule("digit", "long", language.digit_by_digit, only=long, before=cell, after=unused, cost=USUAL - 1)
    serial = seq(digits(5), repeat(DIGIT, 0))
    yield Rule("digit", "serial", language.digit_by_digit, only=serial, before=_SERIES, after=END, cost=USUAL - 2)
    bore = [delete("."), variety.cardinal(between(10, 99))]
    gun = Context(seq(one_of(" ", "-"), variety.tables.words("gun"), WORD_END))
    yield Rule("measure", "caliber", bore, before=FREE, after=gun, cost=SPECIFIC)
    yield Rule("cardinal", "pairs", variety.in_pairs(between(1, 9)), before=NEVER, cost=USUAL)
    yield Rule(
        "symbol",
        "plus",
        mapping({"+": "plus", "++": "plus plus"}),
        before=Context(ANY_LETTER),
        after=END,
        cost=LAST_RESORT,
    )
    yield from _fractions(variety)
    yield from _scores(variety)
    yield from _measures(variety)


def fraction(variety: Variety, one: str = "one") -> Fst:
    """3/4 is three quarters."""
    others = variety.ordinal(without(integer(3), "0", "1", "2", "4"))
    single = one_of(mapping({"2": "half", "4": "quarter"}), others)
    several = one_of(mapping({"2": "halves", "4": "quarters"}), seq(others, insert("s")))
    slash = cross(one_of("/", "\u2044"), " ")
    return one_of(seq(cross("1", one), slash, single), seq(variety.cardinal(without(integer(3), "1")), slash, several))


def _fractions(variety: Variety) -> Iterator[Rule]:
    language = variety.language
    plain = fraction(variety)
    end = Context(*AFTER_DIGITS.cues, unless=one_of(seq(one_of("/", "."), DIGIT), seq(",", digits(3))))
    yield from language.signed(Rule("fraction", "fraction", plain, after=end, cost=USUAL))
    yield Rule("fraction", "fraction", [plain, delete(one_of(SUFFIX, "ths", "rds"))], after=END, cost=USUAL)
    yield Rule("fraction", "sign", fraction_signs() @ plain, cost=USUAL)
    yield Rule("fraction", "over", [language.modest, cross("/", " over "), language.modest], before=NEVER, cost=USUAL)
    sayings = {"24/7": "twenty four seven", "9/11": "nine eleven", "50/50": "fifty fifty", "20/20": "twenty twenty"}
    yield Rule("fraction", "saying", mapping(sayings), after=end, cost=SPECIFIC)

    usual = one_of(f"{top}/{bottom}" for bottom in (2, 3, 4, 5, 6, 8, 10, 16, 32) for top in range(1, bottom))
    part = one_of(one_of("1/2", "1/3", "1/4") @ fraction(variety, "a"), without(usual, "1/2", "1/3", "1/4") @ plain)
    rest = one_of(seq(cross(one_of(GAP, "-"), " and "), part), seq(cross(maybe(" "), " and "), fraction_signs() @ part))
    mixed = [variety.cardinal(integer(3)), rest.optimize()]
    yield from language.signed(Rule("fraction", "mixed", mixed, after=end, cost=USUAL))
    either = one_of(seq(*mixed), mixed[0])
    for first, second in (seq(*mixed), either), (mixed[0], seq(*mixed)):
        yield Rule("range", "mixed", [first, language.to, second], after=end, cost=USUAL + 1)
    rows = variety.tables.rows("units")
    one, many = (
        seq(language.gap, mapping((form, row[column]) for row in rows for form in forms_in(row["written"])))
        for column in ("one", "many")
    )
    yield Rule("measure", "mixed", [*mixed, many], after=END, cost=USUAL)
    yield Rule("measure", "fraction", [one_of(usual, fraction_signs()) @ plain, one], after=END, cost=USUAL)


def _scores(variety: Variety) -> Iterator[Rule]:
    words = variety.tables.words
    points = variety.cardinal(integer(3))
    if variety.british:
        points = one_of(cross("0", "nil"), without(integer(3), "0") @ points)
    score = [points, cross("-", " " if variety.british else " to "), points]
    won = Context(after(words("score"), repeat(seq(GAP, one_of(ALPHABET.name, "by", "it", "them")), 0)))
    yield Rule("score", "announced", score, before=won, after=AFTER_DIGITS, cost=SPECIFIC)
    yield Rule("score", "announced", score, after=Context(before(words("result"))), cost=SPECIFIC)
    ratio = [variety.language.modest, repeat(seq(cross(one_of(":", " : "), " to "), variety.language.modest))]
    yield Rule("score", "ratio", ratio, after=AFTER_DIGITS, cost=USUAL)


def _measures(variety: Variety) -> Iterator[Rule]:
    language, words = variety.language, variety.tables.words
    number = language.modest

    def counted(mark: Fst, one: str, many: str) -> Fst:
        return seq(
            one_of(cross("1", f"one {one}"), seq(without(inputs(number), "1") @ number, insert(f" {many}"))),
            delete(mark),
        )

    feet = counted(one_of("'", "’", "′", " ft", "ft"), "foot", "feet")
    inches = counted(one_of('"', "”", "″", "''", " in", "in"), "inch", "inches")
    yield Rule("measure", "height", [feet, language.gap, inches], before=START, after=END, cost=SPECIFIC)
    yield Rule("measure", "inches", counted(one_of("″", "in"), "inch", "inches"), after=END, cost=SPECIFIC)
    closed = Context(seq(maybe("."), one_of(")", ",", ";", " (")))
    yield Rule("measure", "inches", counted(one_of(" in"), "inch", "inches"), after=closed, cost=SPECIFIC)
    heat = Context(seq(WORD_START, words("heat"), repeat(seq(GAP, ALPHABET.word), 0), GAP))
    scale = seq(language.gap, mapping({"F": "degrees Fahrenheit", "C": "degrees Celsius"}))
    yield Rule("measure", "degrees", [number, scale], before=heat, after=END, cost=SPECIFIC)
    # 5m people, 2m viewers
    people = Context(before(words("millions")))
    yield Rule("cardinal", "millions", [number, cross("m", " million")], after=people, cost=CERTAIN)
    if variety.british:
        pence = one_of(cross("1p", "one penny"), seq(variety.cardinal(between(2, 99)), cross("p", " pence")))
        yield Rule("money", "pence", pence, before=START, after=END, cost=SPECIFIC)
