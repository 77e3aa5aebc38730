"""How Lithuanian number words combine."""

from collections.abc import Mapping
from functools import cache

from textnorm.fst.build import Fst, NumberNames, cross, delete, insert, mapping, one_of, seq, without
from textnorm.grammar import Features, Language
from textnorm.grammar.digits import digits, named
from textnorm.grammar.language import Namer

MOST_DIGITS = 15
GROUP_ZEROS = (12, 9, 6, 3)
WHOLE_COUNTS = ("one", "few", "other")
_NOMINATIVE = Features(case="nom")


def scale_word(language: Language, zeros: int, case: str, count: str) -> str:
    return language.scales[zeros].noun.inflected(language.morphology.counted(Features(case=case, count=count)))


def ordinal_stems(language: Language) -> dict[int, str]:
    stems = {int(row["value"]): row["ordinal"] for row in language.tables.rows("stems") if row["ordinal"]}
    return stems | {10**zeros: scale.row["ordinal"] for zeros, scale in language.scales.items()}


@cache
def ordinal_words(language: Language, form: Features) -> dict[int, str]:
    """Returns the one-word ordinals. From a hundred on they are always pronominal, since šimtas is the cardinal."""

    def inflected(stem: str, masculine: str, feminine: str) -> str:
        return language.morphology.word(stem + (masculine if form["gender"] == "masc" else feminine)).inflected(form)

    def ordinal(value: int, stem: str) -> str:
        is_plain = form["ordinals"] == "plain" and value < 100
        return inflected(stem, "as/adj", "a") if is_plain else inflected(stem, "asis", "oji")

    stems = ordinal_stems(language).items()
    return {0: inflected("nulin", "is/adj", "ė")} | {value: ordinal(value, stem) for value, stem in stems}


def ordinal_endings(language: Language, features: str) -> set[str]:
    """Returns what follows the stem of an ordinal, in the forms that `features` selects."""
    stem = ordinal_stems(language)[1]
    return {ordinal_words(language, form)[1].removeprefix(stem) for form in language.system.forms(features)}


def last_two(language: Language, last_words: Mapping[int, str]) -> Fst:
    """Reads 01 to 99. In 21 to 99 the tens do not inflect."""
    tens = language.numerals(_NOMINATIVE)
    return mapping(
        (f"{value:02}", f" {last_words[value]}")
        if value in last_words
        else (str(value), f" {tens[value - value % 10][0]} {last_words[value % 10]}")
        for value in range(1, 100)
    )


def hundreds(language: Language, case: str, last_word: str | None = None) -> Fst:
    """Reads the digit 1 to 9 in the place of hundreds. šimtas stands without vienas."""
    units = language.numerals(Features(case=case))
    one, several = (last_word or scale_word(language, 2, case, count) for count in ("one", "few"))
    return mapping({"1": f" {one}"} | {str(value): f" {units[value][0]} {several}" for value in range(2, 10)})


@cache
def _group(language: Language, form: Features) -> Fst:
    """Reads 000 to 999, of which 000 is silent."""
    last_words = {value: words[0] for value, words in language.numerals(form).items()}
    first = one_of(delete("0"), hundreds(language, form["case"]))
    return seq(first, one_of(delete("00"), last_two(language, last_words))).optimize()


@cache
def _scaled_group(language: Language, case: str, zeros: int, last_word: str | None = None) -> Fst:
    """Reads 001 to 999, and adds the scale word, which stands without vienas."""

    def scale(count: str) -> str:
        return f" {last_word or scale_word(language, zeros, case, count)}"

    several, group = without(digits(3), "000", "001"), _group(language, Features(case=case))
    counted = [seq(several @ language.categories[count] @ group, insert(scale(count))) for count in WHOLE_COUNTS]
    return one_of(cross("001", scale("one")), counted)


@cache
def _higher_group(language: Language, case: str, zeros: int) -> Fst:
    return one_of(delete("000"), _scaled_group(language, case, zeros))


def cardinals(language: Language, form: Features) -> NumberNames:
    return _cardinals(language, form.without("count"))


@cache
def _cardinals(language: Language, form: Features) -> NumberNames:
    """Every word but the tens inflects."""
    return NumberNames(*(_higher_group(language, form["case"], zeros) for zeros in GROUP_ZEROS), _group(language, form))


def ordinals(language: Language, form: Features, most_zeros: int = 3) -> Namer:
    """Names the ordinals below a million, unless `most_zeros` allows more. Only the last word inflects."""
    words = ordinal_words(language, form)
    return named(ordinal_names(language, words, most_zeros), words[0])


def ordinal_names(language: Language, last_words: Mapping[int, str], most_zeros: int) -> NumberNames:
    lower = one_of(
        seq(one_of(delete("0"), hundreds(language, "nom")), last_two(language, last_words)),
        seq(hundreds(language, "nom", last_words[100]), delete("00")),
    )
    for zeros in range(3, most_zeros + 1, 3):
        round_number = seq(_scaled_group(language, "nom", zeros, last_words[10**zeros]), delete("0" * zeros))
        lower = seq(_higher_group(language, "nom", zeros), lower).union(round_number)
    return NumberNames(lower)
