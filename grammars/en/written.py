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
from textnorm.grammar.digits import between, digits, grouped, integer, padded, two_digits
from textnorm.grammar.edges import END, LINE_EDGE, WORD_END, after, before
from textnorm.grammar.evaluation import patterns_of
from textnorm.grammar.guards import heard
from textnorm.grammar.inverse import Inverse, invert_lowercase, lower
from textnorm.grammar.language import MOST_DIGITS
from textnorm.grammar.writing import inverse_of, unit_words

from .language import AMERICAN, cardinals, ordinals
from .written_times import time_rules

_ZERO = one_of("zero", "oh", "o", "nought")
_PERIODS = seq(one_of("year", "month", "week", "day", "time"), maybe("s"))
_ANYTHING = repeat(ANY_BYTE, 0)
_NO_WORD = Context(without(WORD_END, " ", "-"))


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
    inverse = inverse_of(language, whole, digit)
    inverse = replace(
        inverse,
        digit=one_of(digit, twice),
        articles=["a"],
        ordinals=inputs(ordinal @ between(1, 9)),
        halves=seq(inverse.within(1, 999), mapping({" and a half": ".5", " and a quarter": ".25"})),
    )
    pair = pair_of(language)
    rules = [
        *address_rules(language, digit),
        *_numbers(language, inverse, ordinal, digit),
        *_pairs(language, inverse, pair),
        *_fractions(language, inverse, ordinal),
        *own(inverse),
        *_dates(language, inverse, ordinal),
        *time_rules(language, inverse, pair),
    ]
    return written(language, rules, inverse, sign_first=True)


def pair_of(language: Language) -> Fst:
    """Reads the last two digits of a year or a time: oh five, forty two."""
    return (
        seq(maybe(cross(_ZERO, "oh")), _ANYTHING) @ invert_lowercase(patterns_of(language).machine("pair"))
    ).optimize()


def _numbers(language: Language, inverse: Inverse, ordinal: Fst, digit: Fst) -> Iterator[Rule]:
    suffixes = {"1": "st", "2": "nd", "3": "rd"}
    endings = (seq(maybe(repeat(digits(1), 0), without(digits(1), "1")), last) for last in suffixes)
    special = [seq(ending, insert(suffix)) for ending, suffix in zip(endings, suffixes.values(), strict=True)]
    suffixed = (ordinal @ one_of(special, seq(without(digits(1, 7), *map(inputs, special)), insert("th")))).optimize()
    yield from inverse.or_kept(inverse.rule("ordinal", "ordinal", suffixed))
    separated = (suffixed @ seq(grouped(",", 1, 2).invert(), language.alphabet.word)).optimize()
    yield replace(inverse.rule("ordinal", "ordinal", separated, cost=USUAL - 1), when={"separators": "on"})
    # a thirty second delay
    lasting = Context(seq(" ", language.alphabet.lower), unless=before(heard(language, "ranked")))
    tens = inverse.within(20, 90) @ seq(digits(1), "0")
    article = Context(after(one_of("a", "an")))
    yield inverse.rule("measure", "seconds", tens, " second", before=article, after=lasting, cost=USUAL - 20)
    yield from inverse.small("ordinal", suffixed, one_of("st", "nd", "rd", "th"))
    places = seq(cross("point ", "."), digit, repeat(seq(delete(" "), digit)))
    yield inverse.rule("decimal", "places", inverse.sign, places)
    # This is .75% or 75%, by what "point" means.
    measured = one_of(unit_words(language), inverse.scales)
    bare = seq("point ", inputs(inverse.within(10, 99)), repeat(seq(" ", measured)))
    yield Rule("decimal", "unsure", bare, before=inverse.start, after=END, keep=True)
    # At one point twenty people left.
    many = Context(before(inputs(inverse.within(10, 99))))
    yield Rule("decimal", "idiom", "at one point", before=inverse.start, after=many, keep=True)
    bare_cents = [inverse.counting, cross(seq(" dollar", maybe("s"), " "), "."), inverse.within(10, 99)]
    yield inverse.rule("money", "coins", inverse.sign, insert("$"), *bare_cents, after=_NO_WORD, cost=CERTAIN)

    def group(size: int) -> Fst:
        return join(digit, delete(" ")) @ digits(size)

    dash = cross(seq(maybe(","), " "), "-")
    yield inverse.rule("telephone", "american", group(3), cross(", ", "-"), group(3), dash, group(4), cost=SPECIFIC)
    toll_free = seq(maybe(cross("one", "1"), dash), inverse.within(2, 9), cross(" hundred", "00"))
    yield inverse.rule("telephone", "hundred", toll_free, dash, group(3), dash, group(4), cost=SPECIFIC)
    in_pairs = seq(inverse.within(1, 9), delete(" "), pair_of(language))
    octet = one_of(join(digit, delete(" ")), inverse.within(10, 255), in_pairs) @ between(0, 255)
    yield inverse.rule(
        "electronic", "network", seq(octet, repeat(seq(cross(" dot ", "."), octet), 3, 3)), cost=SPECIFIC
    )


def _pairs(language: Language, inverse: Inverse, pair: Fst) -> Iterator[Rule]:
    """Two forty five is 245 only where it cannot be a time, or two things of forty five."""
    three, four = (seq(inverse.within(*first), delete(" "), pair).optimize() for first in ((1, 9), (10, 99)))
    no_time = three @ seq(digits(1), between(60, 99))
    yield inverse.rule("cardinal", "pairs", no_time, after=_NO_WORD, cost=USUAL + 2)
    yield inverse.rule("pair", "alone", three, before=Context(LINE_EDGE), after=Context(LINE_EDGE), cost=USUAL + 3)
    either = one_of(three, four)
    no_amount = inverse.end("-", before(one_of(unit_words(language), inverse.words)))
    label = Context(after(heard(language, "label")))
    yield inverse.rule("cardinal", "label", either, before=label, after=no_amount, cost=SPECIFIC - 1)
    name = without(language.alphabet.word, lower(language.tables.listed("words", "opener", "function word")))
    street = seq(maybe(one_of("north", "south", "east", "west"), " "), name, " ", heard(language, "street"))
    eras = [gap.join(era) for era in ("ad", "bc", "bce", "ce") for gap in ("", " ", ".", ". ")]
    yield inverse.rule("cardinal", "named", either, after=Context(before(one_of(eras, street))), cost=SPECIFIC - 2)
    era_first = Context(after(one_of("a d", "a.d.", "a. d.", "AD", "in ad")))
    yield inverse.rule("cardinal", "named", either, before=era_first, after=no_amount, cost=SPECIFIC - 2)
    late = four @ seq(between(25, 99), "0", digits(1))
    yield inverse.rule("cardinal", "pairs", late, after=no_amount, cost=USUAL + 5)
    yield inverse.rule("decimal", "pairs", inverse.sign, three, inverse.places, cost=USUAL + 2)
    yield inverse.rule("money", "pairs", three, cross(" dollars", "$"), order=(1, 0), cost=SPECIFIC)


def _fractions(language: Language, inverse: Inverse, ordinal: Fst) -> Iterator[Rule]:
    nth = (ordinal @ without(between(3, 99), seq(digits(1), "2"))).optimize()
    count, slash, plural = inverse.within(2, 99), cross(" ", "/"), delete("s")
    of = Context(before("of"))
    no_word = Context(before("of"), without(WORD_END, " ", "-"), before(unit_words(language)))
    yield inverse.rule("fraction", "fraction", inverse.sign, count, slash, nth, plural, cost=USUAL + 2)
    yield inverse.rule("fraction", "fraction", inverse.sign, cross("one ", "1/"), nth, after=no_word, cost=USUAL + 2)
    # Only before "of" are these no coins, and no seconds of time.
    part = one_of(cross("quarter", "4"), ordinal @ "32")
    parts = one_of(seq(inverse.within(2, 31), slash, part, plural), seq(cross("one ", "1/"), part))
    yield inverse.rule("fraction", "fraction", inverse.sign, parts, after=of, cost=USUAL + 2)
    small = inputs(one_of(nth @ digits(1), "quarter"))
    yield from inverse.everyday(seq(inputs(inverse.within(1, 9)), " ", small, maybe("s")))
    # Twenty five hundredths is 25/100 or 20/500.
    tiny = seq(inputs(inverse.whole @ digits(1, 3)), one_of(" hundredths", " thousandths", " millionths"))
    yield Rule("fraction", "tiny", tiny, before=inverse.start, after=END, keep=True)
    one = cross(one_of("a ", "one "), "1/")
    usual = nth @ one_of(between(3, 10), "16")
    rest = one_of(
        seq(one, one_of(mapping({"half": "2", "quarter": "4"}), usual)),
        cross("three quarters", "3/4"),
        seq(inverse.within(2, 15), slash, usual, plural),
    )
    # In "ten and a third man", the ordinal has a noun of its own.
    sure = without(inputs(rest), seq("a ", inputs(usual))) @ rest
    for fraction, end in (sure, None), (rest, no_word):
        body = inverse.sign, inverse.within(1, 999), cross(" and ", " "), fraction
        yield inverse.rule("fraction", "mixed", *body, after=end)


def _dates(language: Language, inverse: Inverse, ordinal: Fst) -> Iterator[Rule]:
    names = [row["name"] for row in language.tables.rows("months")]
    day = (ordinal @ between(1, 31)).optimize()
    year = seq(inverse.within(10, 20), delete(" "), one_of(pair_of(language), cross("hundred", "00")))
    no_amount = inverse.end(before(one_of(unit_words(language), _PERIODS)))
    yield inverse.rule("date", "year", year @ between(1300, 2099), after=no_amount, cost=USUAL + 1)
    # Twelve fifteen is as likely a time, and ten sixty six is none.
    no_time = between(1001, 1299) @ seq(digits(2), between(60, 99))
    yield inverse.rule("date", "year", year @ no_time, after=no_amount, cost=USUAL + 2)
    dated = seq(lower(names), " ", digits(1, 2), maybe(","))
    cue = Context(after(one_of("in", "year", "of", "circa", names, lower(names), dated)))
    early, edge = year @ between(1001, 1299), Context(LINE_EDGE)
    yield inverse.rule("date", "year", early, before=cue, after=no_amount, cost=USUAL + 1)
    yield inverse.rule("date", "year", early, before=edge, after=edge, cost=USUAL + 1)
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
