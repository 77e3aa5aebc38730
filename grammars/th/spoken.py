"""Thai text as it is read aloud."""

from collections.abc import Iterator
from dataclasses import replace

from textnorm.fst.build import (
    DIGIT,
    Context,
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

from ..common import speech
from ..common.abbreviations import Place
from ..common.digits import between, digits, fraction_signs, integer, months, padded_or_not, two_digits
from ..common.language import AFTER_DIGITS
from ..common.latin import GAP, NOT_DIGIT, NUMBER_END
from ..common.tiers import CERTAIN, SPECIFIC, USUAL
from .clock import times
from .numerals import DIGITS, LETTER, TABLES, THAI, cardinal

_WORDS = TABLES.words
# An abbreviation that goes on, such as ต.ม., is one that we do not know.
_WHOLE = Context("", unless=seq(repeat(LETTER, 1, 2), "."))
# The last letter of a number word starts no abbreviation.
_GLUED = Context("", unless=one_of(".", (name[:-1] for name in [*TABLES.names("cardinal").values(), "ล้าน"])))
_PLACES = {"glued": Place(_GLUED, Context()), "apart": Place(Context("", unless=one_of(LETTER, ".")), _WHOLE)}


def grammar() -> Grammar:
    shared = speech.grammar("Thai", THAI, [*_dates(), *times(), *_labels(), *_amounts()], _PLACES)
    return replace(
        shared,
        equivalents={**shared.equivalents, **DIGITS},
        options={"clock": ["formal", "colloquial"], "baht": ["plain", "exact"]},
        legacy_encoding="cp874",
        then={"repetition": {}},
    )


def _dates() -> Iterator[Rule]:
    rows = TABLES.rows("months")
    dotted, bare = (mapping((row["short"][:end], row["name"]) for row in rows) for end in (None, -1))
    yield Rule("date", "month", dotted, before=_GLUED, after=_WHOLE, cost=SPECIFIC)
    yield Rule("date", "month", bare, before=_GLUED, after=Context("", unless=one_of(LETTER, ".")), cost=SPECIFIC)
    day, month = cardinal(padded_or_not(1, 31)), months(rows)
    year = cardinal(one_of(between(1900, 2099), between(2400, 2699)))
    for mark in "/-.":
        either = one_of(year, cardinal(padded_or_not(1, 99))) if mark == "/" else year
        yield Rule(
            "date", "digits", [day, cross(mark, " "), month, cross(mark, " "), either], after=AFTER_DIGITS, cost=CERTAIN
        )
    iso = [seq(insert(" "), year, delete("-")), seq(insert(" "), month, delete("-")), day]
    yield Rule("date", "year-first", iso, order=(2, 1, 0), after=AFTER_DIGITS, cost=CERTAIN)


def _labels() -> Iterator[Rule]:
    """Digits that name something are read one by one."""
    place = one_of(_WORDS("province"), seq(_WORDS("district"), maybe(" "), repeat(LETTER)))
    no_amount = Context(NOT_DIGIT, unless=seq(maybe(GAP), _WORDS("counted")))
    postal = digits(5) @ THAI.digit_by_digit
    yield Rule("address", "postal", postal, before=Context(seq(place, maybe(GAP))), after=no_amount, cost=SPECIFIC)
    house = seq(THAI.digit_run, repeat(seq(cross("/", "ทับ"), THAI.digit_run)))
    yield Rule("address", "house", house, after=AFTER_DIGITS, cost=USUAL + 1)
    yield Rule(
        "address", "house", house, before=Context(seq(_WORDS("house"), maybe(GAP))), after=AFTER_DIGITS, cost=SPECIFIC
    )
    # RFC 7258, but not a year
    code = without(digits(4, 20), between(1900, 2099), between(2400, 2699))
    capitals = Context(seq(repeat(THAI.alphabet.upper, 2), maybe(one_of(" ", "-"))))
    yield Rule("digit", "code", THAI.digit_by_digit, only=code, before=capitals, after=no_amount, cost=SPECIFIC)
    citizen = seq(DIGIT, *(seq(" ", digits(count)) for count in (4, 5, 2, 1)))
    yield Rule("digit", "citizen", join(THAI.digit_by_digit, " "), only=citizen, after=AFTER_DIGITS, cost=SPECIFIC)


def _amounts() -> Iterator[Rule]:
    small = cardinal(integer(3))
    fraction = seq(insert("เศษ"), small, cross("/", "ส่วน"), small)
    proper = one_of(f"{top}/{bottom}" for bottom in range(2, 11) for top in range(1, bottom))
    yield Rule("fraction", "fraction", proper @ fraction, after=AFTER_DIGITS, cost=USUAL)
    yield Rule("fraction", "sign", fraction_signs() @ fraction, cost=USUAL)
    yield Rule("score", "ratio", [THAI.modest, cross(":", "ต่อ"), THAI.modest], after=AFTER_DIGITS, cost=USUAL)
    played = Context(seq(_WORDS("score"), repeat(one_of(LETTER, THAI.alphabet.letter, " "), 0)))
    score = [cardinal(integer(2)), cross("-", "ต่อ"), cardinal(integer(2))]
    yield Rule(
        "score",
        "announced",
        score,
        before=played,
        after=Context(NUMBER_END, unless=seq(maybe(GAP), one_of(_WORDS("counted"), "%"))),
        cost=USUAL - 1,
    )
    # A range does not fall.
    falling = one_of(f"{first}-{second}" for first in range(10) for second in range(first + 1))
    yield Rule("score", "falling", score, only=falling, after=Context(NUMBER_END), cost=USUAL - 2)

    # ถ้วน, "exactly", closes a sum with no satang, as on a cheque.
    sign, baht = delete(seq("฿", maybe(" "))), delete(seq(maybe(GAP), one_of("บาท", "฿")))
    sums = [
        ([THAI.whole, cross(".00", "บาทถ้วน")], {}),
        ([THAI.whole, insert("บาทถ้วน")], {"baht": "exact"}),
        ([cross("0.", "ศูนย์บาท"), cardinal(two_digits(1, 99)), insert("สตางค์")], {"baht": "exact"}),
    ]
    for parts, when in sums:
        for body in [sign, *parts], [*parts, baht, delete(maybe("ถ้วน"))]:
            end = Context(NUMBER_END, unless=seq(one_of(".", ","), DIGIT))
            yield from THAI.signed(Rule("money", "baht", body, after=end, cost=CERTAIN, when=when))
