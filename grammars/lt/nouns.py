"""Recognizes the form of a word: from the list of nouns where it is there, or else from its ending."""

from functools import cache

from textnorm.fst.build import DIGIT, Fst, maybe, one_of, repeat, seq, without

from ..common.latin import GAP, any_case
from .morphology import CASES, FORMS, GEN, Case, Form, Word, word
from .writing import LETTER, LOWER, NAME, UPPER, ending_in, listed, table, words


def nouns(*roles: str) -> list[Word]:
    return [word(entry) for entry in listed("nouns", *roles)]


@cache
def known(form: Form, *roles: str, plural_only: bool = False) -> Fst:
    """The listed nouns in one form."""
    fitting = [noun for noun in nouns(*roles) if noun.gender is form.gender and noun.plural_only == plural_only]
    return one_of(variant for noun in fitting for variant in noun.variants(form.case, form.plural))


@cache
def known_in(*roles: str, cases: tuple[Case, ...] = CASES, plurals: tuple[bool, ...] = (False, True)) -> Fst:
    """The listed nouns in any of several forms."""
    return one_of(
        variant
        for noun in nouns(*roles)
        for case in cases
        for plural in plurals
        if plural or not noun.plural_only
        for variant in noun.variants(case, plural)
    )


def genitive_plural(*roles: str) -> Fst:
    return known_in(*roles, cases=(GEN,), plurals=(True,))


def endings(form: Form, certainty: str) -> list[str]:
    key = "plural" if form.plural else "singular", form.case, form.gender
    return next(row for row in table("endings") if (row["number"], row["case"], row["gender"]) == key)[
        certainty
    ].split()


@cache
def by_ending(form: Form, certainty: str, start: str = "lower") -> Fst:
    """Words whose longest listed ending, among those of the same grammatical number, shows this form."""
    first = {"lower": LOWER, "upper": UPPER}[start]
    others = [
        each
        for other in FORMS
        if other.plural == form.plural
        for kind in ("sure", "doubtful")
        for each in endings(other, kind)
    ]
    return one_of(
        without(ending_in([ending], first), ending_in([x for x in others if x != ending and x.endswith(ending)], first))
        for ending in endings(form, certainty)
    )


@cache
def guessed(form: Form, certainty: str) -> Fst:
    """The unlisted words that look like this form."""
    return without(by_ending(form, certainty), known_in(), words("stop"))


MONTHS = [word(row["month"]) for row in table("months")]
MONTH_GENITIVE = any_case([month.inflected(GEN) for month in MONTHS])

# Genitives that stand between a number and its noun: 3 darbo dienas, 2 Lietuvos piliečiai.
_QUOTED = seq(one_of(list('„"“')), repeat(one_of(LETTER, DIGIT, " ", "-", ".")), one_of(list('“”"')))
_PAST_TENSE = ending_in("ėjo avo ino")
CLEAR_MODIFIER = one_of(
    without(ending_in("o aus ies ens"), words("stop"), _PAST_TENSE),
    ending_in("o aus ies ens os ės ų", UPPER),
    seq(UPPER, repeat(UPPER)),
    _QUOTED,
    words("kind"),
    "labai",
    "itin",
    "pusiau",
    "gerai",
    "ypač",
    ending_in("iškai"),
)
# These endings are also the nominative plural, or the genitive plural that the number itself may ask for.
FEMININE_MODIFIER = without(ending_in("os ės"), words("stop"), "žmonės")
PLURAL_MODIFIER = without(ending_in("ų"), words("stop"), genitive_plural("time", "measure"))
ANY_MODIFIER = one_of(CLEAR_MODIFIER, FEMININE_MODIFIER, PLURAL_MODIFIER)
INITIAL = seq(UPPER, maybe(LOWER), ".", maybe(GAP)).optimize()
CAPITALIZED = one_of(NAME, seq(NAME, "-", NAME))


def each_then_gap(piece: Fst, least: int, most: int | None = None) -> Fst:
    return repeat(seq(piece, GAP), least, most)
