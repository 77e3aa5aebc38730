"""German text as it is read aloud."""

from collections.abc import Iterator
from dataclasses import replace

from textnorm.fst.build import DIGIT, Context, Grammar, Rule, cross, delete, mapping, maybe, one_of, seq, without

from ..common.digits import digits, fraction_signs, integer
from ..common.language import AFTER_DIGITS
from ..common.latin import END, GAP, START, after, before
from ..common.speech import latin_grammar
from ..common.tables import forms_in
from ..common.tiers import SPECIFIC, USUAL
from . import agreement, dates
from .numerals import ALPHABET, GERMAN, NUMERALS, TABLES, cardinal, fraction, word_values


def grammar() -> Grammar:
    rules = [*dates.rules(), *agreement.rules(), *_fractions(), *_others()]
    return replace(latin_grammar("German", GERMAN, rules), number_words=GERMAN.number_words | word_values())


def _fractions() -> Iterator[Rule]:
    plain = fraction(NUMERALS)
    end = Context(*AFTER_DIGITS.cues, unless=seq("/", DIGIT))
    yield from GERMAN.signed(Rule("fraction", "fraction", plain, after=end, cost=USUAL))
    yield Rule("fraction", "sign", fraction_signs() @ plain, cost=USUAL)
    for gender, ending in ("m", "ein halber"), ("f", "eine halbe"), ("", "ein halbes"):
        noun = Context(before(agreement.NOUNS[gender]))
        yield Rule("fraction", "half", cross(one_of("1/2", "½"), ending), before=START, after=noun, cost=USUAL - 1)
    parts = mapping({"1/2": "einhalb", "1/4": "einviertel", "3/4": "dreiviertel"})
    rest = one_of(seq(delete(" "), parts), seq(delete(maybe(" ")), fraction_signs() @ parts))
    whole = one_of(cross("1", "ein"), cardinal(without(integer(2), "1")))
    yield Rule("fraction", "mixed", [whole, rest], after=end, cost=USUAL)
    rows = TABLES.rows("units")
    unit = seq(
        GERMAN.gap, mapping((form, row["many"] or row["one"]) for row in rows for form in forms_in(row["written"]))
    )
    yield Rule("measure", "mixed", [whole, rest, unit], after=END, cost=USUAL)


def _others() -> Iterator[Rule]:
    points = cardinal(integer(3))
    score = [points, cross(one_of(":", " : "), " zu "), GERMAN.whole]
    yield Rule("score", "colon", score, after=AFTER_DIGITS, cost=USUAL)
    announced = Context(after(TABLES.words("score")))
    yield Rule("score", "announced", score, before=announced, after=AFTER_DIGITS, cost=SPECIFIC - 1)
    # 20-jährig, 3fach, 100%ig
    count = one_of(cross("1", "ein"), cardinal(without(integer(4), "1")))
    tail = one_of(
        seq(delete(maybe("-")), ALPHABET.to_lower @ one_of(TABLES.listed("words", "joined"))),
        cross(seq("%", maybe("-"), "ig"), "prozentig"),
        cross("x", "mal"),
    )
    yield Rule(
        "cardinal",
        "compound",
        [count, tail, maybe("e", maybe(one_of(list("mnrs"))))],
        before=START,
        after=END,
        cost=SPECIFIC,
    )
    town = Context(seq(GAP, ALPHABET.name), unless=before(TABLES.words("counted")))
    address = Context(seq(",", GAP), "D-")
    yield Rule("address", "postal", digits(5) @ GERMAN.digit_by_digit, before=address, after=town, cost=SPECIFIC)
    yield Rule("abbreviation", "street", [ALPHABET.name, cross("str.", "straße")], before=START, cost=USUAL)
