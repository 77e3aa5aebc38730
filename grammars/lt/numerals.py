"""Number words. Each function gives a machine from digits to the words in one form."""

from functools import cache
from itertools import product

from textnorm.fst.build import (
    DIGIT,
    Fst,
    NumberNames,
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

from ..common.digits import NONZERO, digits, fraction_signs, grouped, integer, named
from .morphology import FEM, FEW, FORMS, GEN, MANY, MASC, NOM, ONE, VOC, Case, Count, Form, Gender, word
from .writing import table

MOST_DIGITS = 15
_SCALES = {int(row["zeros"]): row for row in table("scales")}
_GROUP_ZEROS = (12, 9, 6, 3)
_ORDINAL_STEMS = {int(row["value"]): row["ordinal"] for row in table("stems")}

# Reads a whole number as it is written, and writes its digits. Dots part groups only before 000,
# since 3.315 may be a decimal or the number of a clause.
INTEGER = one_of(
    integer(MOST_DIGITS),
    grouped(" ", 1, 4),
    seq(NONZERO, repeat(DIGIT, 0, 2), maybe(delete("."), digits(3)), delete("."), "000"),
)
SHORT = integer(4)

_ANY_DIGITS = repeat(DIGIT, 0)
_NOT_TEEN = maybe(_ANY_DIGITS, without(DIGIT, "1"))
ENDS_AS = {ONE: seq(_NOT_TEEN, "1").optimize(), FEW: seq(_NOT_TEEN, without(DIGIT, "0", "1")).optimize()}
ENDS_AS[MANY] = without(repeat(DIGIT), ENDS_AS[ONE], ENDS_AS[FEW])


@cache
def cardinal_words(case: Case, gender: Gender, plural_only: bool = False) -> dict[int, list[str]]:
    """The one-word cardinals below a hundred, each with its variants."""
    kind = "plural-only" if plural_only else "plain"
    rows = [row for row in table("cardinals") if row["gender"] in ("", gender) and row["kind"] in ("", kind)]
    forms = {int(row["value"]): row[NOM if case is VOC else case].split("/") for row in rows}
    return forms | {0: [word("nulis").inflected(case)]}


@cache
def ordinal_words(form: Form, pronominal: bool) -> dict[int, str]:
    """The one-word ordinals. From a hundred on they are always pronominal, since šimtas is the cardinal."""

    def inflected(stem: str, pronominal: bool) -> str:
        masculine, feminine = ("asis", "oji") if pronominal else ("as/adj", "a")
        return word(stem + (masculine if form.gender is MASC else feminine)).inflected(form.case, form.plural)

    zeroth = word("nulinis/adj" if form.gender is MASC else "nulinė").inflected(form.case, form.plural)
    return (
        {0: zeroth}
        | {value: inflected(stem, pronominal) for value, stem in _ORDINAL_STEMS.items()}
        | {10**zeros: inflected(row["ordinal"], True) for zeros, row in _SCALES.items()}
    )


def scale_word(zeros: int, case: Case, count: Count) -> str:
    return word(_SCALES[zeros]["noun"]).inflected(*count.noun_form(case))


def last_two(last_words: dict[int, str]) -> Fst:
    """01 to 99. In 21 to 99 the tens do not inflect."""
    tens = cardinal_words(NOM, MASC)
    return mapping(
        (f"{value:02}", f" {last_words[value]}")
        if value in last_words
        else (str(value), f" {tens[value - value % 10][0]} {last_words[value % 10]}")
        for value in range(1, 100)
    )


def hundreds(case: Case, last_word: str | None = None) -> Fst:
    """The digit 1 to 9 in the place of hundreds. šimtas stands without vienas."""
    units = cardinal_words(case, MASC)
    several = last_word or scale_word(2, case, FEW)
    return mapping(
        {"1": f" {last_word or scale_word(2, case, ONE)}"}
        | {str(value): f" {units[value][0]} {several}" for value in range(2, 10)}
    )


@cache
def _group(case: Case, gender: Gender = MASC, plural_only: bool = False) -> Fst:
    """000 to 999, of which 000 is silent."""
    last_words = {value: forms[0] for value, forms in cardinal_words(case, gender, plural_only).items()}
    return seq(one_of(delete("0"), hundreds(case)), one_of(delete("00"), last_two(last_words))).optimize()


@cache
def _scaled_group(case: Case, zeros: int, last_word: str | None = None) -> Fst:
    """001 to 999 with its scale word, which stands without vienas."""

    def scale(count: Count) -> str:
        return f" {last_word or scale_word(zeros, case, count)}"

    several = without(digits(3), "000", "001")
    counted = [seq((several @ ending) @ _group(case), insert(scale(count))) for count, ending in ENDS_AS.items()]
    return one_of(cross("001", scale(ONE)), counted)


@cache
def _higher_group(case: Case, zeros: int) -> Fst:
    return one_of(delete("000"), _scaled_group(case, zeros))


def cardinal(written: Fst, case: Case = NOM, gender: Gender = MASC, plural_only: bool = False) -> Fst:
    """The cardinals that `written` reads. Every word but the tens inflects."""
    return named(_cardinal_groups(case, gender, plural_only), word("nulis").inflected(case))(written)


@cache
def _cardinal_groups(case: Case, gender: Gender, plural_only: bool) -> NumberNames:
    higher = (_higher_group(case, zeros) for zeros in _GROUP_ZEROS)
    return NumberNames(*higher, _group(case, gender, plural_only))


def ordinal(written: Fst, form: Form, pronominal: bool = False, *, large: bool = False) -> Fst:
    """The ordinals that `written` reads, below a million unless `large`. Only the last word inflects."""
    names = _ordinal_groups(form, pronominal, _GROUP_ZEROS[0] if large else 3)
    return named(names, ordinal_words(form, pronominal)[0])(written)


@cache
def _ordinal_groups(form: Form, pronominal: bool, most_zeros: int) -> NumberNames:
    return ordinal_names(ordinal_words(form, pronominal), most_zeros)


def ordinal_names(last_words: dict[int, str], most_zeros: int) -> NumberNames:
    lower = one_of(
        seq(one_of(delete("0"), hundreds(NOM)), last_two(last_words)), seq(hundreds(NOM, last_words[100]), delete("00"))
    )
    for zeros in range(3, most_zeros + 1, 3):
        round_number = seq(_scaled_group(NOM, zeros, last_words[10**zeros]), delete("0" * zeros))
        lower = seq(_higher_group(NOM, zeros), lower).union(round_number)
    return NumberNames(lower)


@cache
def whole(case: Case, gender: Gender, plural_only: bool, count: Count) -> Fst:
    """The whole numbers of one count. Those of MANY have no gender."""
    if count is MANY and (gender is FEM or plural_only):
        return whole(case, MASC, False, MANY)
    return cardinal(INTEGER @ ENDS_AS[count], case, gender, plural_only)


@cache
def modest(case: Case, gender: Gender = MASC, plural_only: bool = False) -> Fst:
    """The whole numbers below a billion: enough to start a range or a decimal, in far fewer states."""
    return cardinal(INTEGER @ digits(1, 9), case, gender, plural_only)


SPELLED_DIGIT = cardinal(DIGIT)
DIGIT_BY_DIGIT = join(SPELLED_DIGIT, insert(" "))
# Any run of digits that names something: short ones as a number, the rest digit by digit.
DIGIT_RUN = one_of(cardinal(SHORT), without(repeat(DIGIT), SHORT) @ DIGIT_BY_DIGIT)


@cache
def decimal_places(case: Case) -> Fst:
    """Up to three places are read as a number, after their leading zeros."""
    number = cardinal(without(integer(3), "0"), case)
    zeros = repeat(cross("0", "nulis "), 0)
    short = digits(1, 3) @ seq(zeros, one_of(number, cross("0", "nulis")))
    return one_of(short, seq(digits(4), _ANY_DIGITS) @ DIGIT_BY_DIGIT)


@cache
def fraction(case: Case) -> Fst:
    """2/3 is dvi trečiosios: the numerator counts a feminine pronominal ordinal."""
    denominators = one_of(without(integer(3), "0"), "1000")
    readings = []
    for count, ending in ENDS_AS.items():
        noun_case, plural = count.noun_form(case)
        denominator = ordinal(denominators, Form(noun_case, FEM, plural), pronominal=True)
        readings.append(seq(cardinal(integer(2) @ ending, case, FEM), cross(one_of("/", "\u2044"), " "), denominator))
    return one_of(readings)


@cache
def proper_fraction(case: Case) -> Fst:
    """The fractions that are likely after a whole number or before a unit."""
    usual = one_of(f"{top}/{bottom}" for bottom in (2, 3, 4, 5, 6, 8, 10) for top in range(1, bottom))
    return one_of(usual, fraction_signs()) @ fraction(case)


def number_words() -> list[str]:
    """Every word that a cardinal in the nominative can hold, with the scale words in all their forms."""
    scales = [scale_word(zeros, NOM, count) for zeros in _SCALES for count in (ONE, FEW, MANY)]
    return [forms[0] for gender in Gender for forms in cardinal_words(NOM, gender).values()] + scales


def word_values() -> dict[str, int | str]:
    """Every form of every number word."""
    values: dict[str, int | str] = {"kablelis": ".", "minus": "-"}
    values |= {short.rstrip("."): 10**zeros for zeros, row in _SCALES.items() for short in row["abbreviations"].split()}
    for form, flag in product(FORMS, (False, True)):
        values |= {spoken: value for value, spoken in ordinal_words(form, flag).items()}
        cardinals = cardinal_words(form.case, form.gender, flag)
        values |= {spoken: value for value, variants in cardinals.items() for spoken in variants}
        values |= {word(row["noun"]).inflected(form.case, form.plural): 10**zeros for zeros, row in _SCALES.items()}
    return values


@cache
def last_cardinal_word(case: Case, count: Count) -> Fst:
    """The words that end a cardinal of this case and count."""
    found = [
        forms[0]
        for gender in Gender
        for plural_only in (False, True)
        for value, forms in cardinal_words(case, gender, plural_only).items()
        if count is (ONE if value == 1 else FEW if 1 < value < 10 else MANY)
    ]
    if count is MANY:
        found += [scale_word(zeros, case, each) for zeros in _SCALES for each in (ONE, FEW)]
        found += [scale_word(zeros, GEN, FEW) for zeros in _SCALES] if case is GEN else []
    return one_of(found)
