"""Digits that name rather than count: telephone numbers, codes, clauses, and tokens that mix in letters."""

from collections.abc import Iterator

from textnorm.fst.build import (
    DIGIT,
    Context,
    Fst,
    Rule,
    cross,
    delete,
    insert,
    join,
    maybe,
    one_of,
    repeat,
    seq,
    without,
)

from ...common.codes import BRACKETED, GROUPS, TELEPHONE, with_digits
from ...common.digits import digits
from ...common.latin import ANY_BYTE, GAP, NUMBER_END, WORD_START
from ...common.tiers import CERTAIN, SPECIFIC, USUAL
from ..agreement import EQUALS_NEXT
from ..government import after_word
from ..numerals import DIGIT_BY_DIGIT, DIGIT_RUN, SPELLED_DIGIT
from ..writing import UPPER, words
from .letters import KEPT_LETTERS, SAYABLE_CAPITALS, SPELLED_CAPITALS
from .roman import IN_A_CODE

_START, _END = Context(WORD_START), Context(NUMBER_END)
_SEPARATOR = one_of(" ", "-", "(", ")", " (", ") ", " - ")
_ONE_BY_ONE = seq(
    delete(maybe("(")),
    maybe(cross("+", "plius "), delete(maybe(" "))),
    join(SPELLED_DIGIT, cross(maybe(_SEPARATOR), " ")),
)


def rules() -> Iterator[Rule]:
    yield from _telephones()
    yield from _codes()
    others = repeat(one_of(DIGIT, list("-/.")), 0)
    has_capital = seq(others, UPPER, repeat(one_of(UPPER, others), 0))
    yield Rule("code", "mixed", _mixed(), only=has_capital, before=_START, after=_END, cost=USUAL + 250)


def _telephones() -> Iterator[Rule]:
    international = one_of(seq("+", maybe(" "), TELEPHONE), BRACKETED @ seq("(+", repeat(ANY_BYTE)))
    trunk, rest = one_of("8", "0"), one_of(" ", "-")
    # 8 612 345 678 is also a number of billions, so a national number must not fall into groups of three.
    national = one_of(
        seq(trunk, one_of(seq(rest, GROUPS), seq(maybe(" "), BRACKETED))),
        seq("(", trunk, maybe(rest), digits(1, 3), ")", maybe(" "), GROUPS),
        seq(trunk, "6", maybe(digits(1, 2), rest), GROUPS),
    )
    in_threes = seq(digits(1, 3), repeat(seq(" ", digits(3))))
    shapes = one_of(
        with_digits(international, 8, 15)
        @ without(repeat(ANY_BYTE), seq("+", digits(1, 2), repeat(seq(" ", digits(3)), 2, 2))),
        without(with_digits(national, 9, 9), in_threes),
        seq(digits(3), "-", digits(3), "-", digits(4)),
    )
    yield Rule("telephone", "shape", _ONE_BY_ONE, only=shapes, before=_START, after=_END, cost=SPECIFIC)
    named = seq(WORD_START, words("telephone"), maybe(GAP, "numeris"), maybe(":"), GAP)
    announced = with_digits(seq(maybe("+"), TELEPHONE), 3, 15)
    yield Rule("telephone", "announced", _ONE_BY_ONE, only=announced, before=Context(named), after=_END, cost=CERTAIN)


def _codes() -> Iterator[Rule]:
    spaced_digits = join(SPELLED_DIGIT, cross(maybe(one_of(" ", "-")), " "))
    named = Context(seq(WORD_START, words("code"), maybe(":"), GAP))
    yield Rule(
        "code", "announced", seq(digits(4), repeat(DIGIT, 0)) @ DIGIT_BY_DIGIT, before=named, after=_END, cost=CERTAIN
    )
    book = [
        one_of("ISBN", "ISSN") @ SPELLED_CAPITALS,
        cross(seq(maybe(":"), GAP), " "),
        spaced_digits,
        maybe(cross(one_of("X", "-X"), " iks")),
    ]
    yield Rule("code", "isbn", book, before=_START, after=_END, cost=CERTAIN)
    country = repeat(UPPER, 2, 2) @ SPELLED_CAPITALS
    account = seq(digits(2), repeat(seq(" ", digits(4)), 3, 7), maybe(" ", digits(1, 3))) @ spaced_digits
    yield Rule("code", "account", [country, insert(" "), account], before=_START, after=_END, cost=CERTAIN)
    postal = Context(seq(",", GAP))
    town = Context(seq(GAP, words("town"), NUMBER_END))
    yield Rule("code", "postal", digits(5) @ DIGIT_BY_DIGIT, before=postal, after=town, cost=SPECIFIC)

    clause = seq(DIGIT_RUN, repeat(seq(cross(".", " taškas "), DIGIT_RUN)))
    yield Rule("code", "dotted", clause, after=Context(NUMBER_END), cost=USUAL + 250)
    # Two plain numbers with a dash are a range, unless they follow Nr.
    series = seq(DIGIT_RUN, repeat(seq(cross(one_of("-", "/"), "–"), DIGIT_RUN)))
    yield Rule("code", "series", series, after=Context(NUMBER_END, unless=EQUALS_NEXT), cost=USUAL + 250)
    label = Context(after_word(words("label"), seq()))
    yield Rule("code", "series", series, before=label, after=_END, cost=SPECIFIC - 10)


def _mixed() -> Fst:
    """A4, COVID-19, 3D-473/D1-427: capitals and digits in turn, at least one run of each."""
    mark = one_of("-", "/")
    kept = one_of(list(KEPT_LETTERS))
    others = without(repeat(UPPER), kept, IN_A_CODE.copy().project("input"))
    run = one_of(kept, IN_A_CODE, others @ one_of(SPELLED_CAPITALS, SAYABLE_CAPITALS))
    letters = join(run, cross(mark, " "))
    numbers = join(DIGIT_RUN, one_of(cross(mark, "–"), cross(".", " taškas ")))
    gap = cross(maybe(mark), " ")
    return seq(maybe(letters, gap), join(numbers, seq(gap, letters, gap)), maybe(gap, letters)).optimize()
