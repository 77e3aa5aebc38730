"""The parts from which each language builds its number names. Every word is written with a space before it."""

from collections.abc import Callable, Mapping
from functools import cache

from textnorm.fst.build import (
    DIGIT,
    Fst,
    NumberNames,
    cross,
    delete,
    inputs,
    insert,
    mapping,
    one_of,
    repeat,
    seq,
    without,
)
from textnorm.grammar import Features, Language, Tables
from textnorm.grammar.digits import named
from textnorm.grammar.language import Namer, Numerals

# Portuguese puts this into the digits, where it says "e" between two groups.
MARK = "e"
_UNMARKED = repeat(one_of(DIGIT, delete(MARK)), 0)


def words_of(tables: Tables, gender: str) -> dict[int, str]:
    """Returns the cardinals of numbers.tsv. A row with a gender replaces the one with none."""
    rows = [row for row in tables.rows("numbers") if row["gender"] in ("", gender)]
    return {int(row["value"]): row["cardinal"].split(", ")[0] for row in rows}


def ordinal_words(tables: Tables) -> dict[int, str]:
    return {int(row["value"]): row["ordinal"] for row in tables.rows("ordinals")}


def below_thousand(last: Mapping[int, str], whole: Mapping[int, str], leading: Mapping[int, str]) -> Fst:
    """Reads 001 to 999. `last` names 1 to 99, `whole` the round hundreds, and `leading` those that more follows."""
    rest = mapping((f"{value:02}", word) for value, word in last.items())
    round_ones = mapping((str(value), word) for value, word in whole.items())
    return one_of(round_ones, seq(mapping({"0": ""} | {str(value)[0]: word for value, word in leading.items()}), rest))


def counted(count: Fst, size: int, one: str, many: str) -> Fst:
    """Reads `size` digits. 1 is `one`, and any other number is named by `count` and followed by `many`."""
    zero, unit = (inputs(_UNMARKED @ f"{value:0{size}}") for value in (0, 1))
    single = (
        cross(f"{1:0{size}}", one)
        if size == 3
        else one_of(cross(f"{1:06}", one), cross(f"000{MARK}001", f" {MARK}{one}"))
    )
    return one_of(delete("0" * size), single, seq(without(inputs(count), zero, unit) @ count, insert(many)))


def or_zero(group: Fst) -> Fst:
    return one_of(delete("000"), group)


def scale_words(tables: Tables, zeros: int) -> tuple[str, str]:
    """Returns the name of one such unit, as in un millón, and the plural."""
    row = next(row for row in tables.rows("scales") if row["zeros"] == str(zeros))
    return f" {words_of(tables, 'm')[1]} {row['one']}", f" {row['many']}"


def cardinals(names: Callable[[Tables, str], NumberNames]) -> Numerals:
    """`names` builds the names for one gender. Genders and varieties with the same words share them."""

    built: dict[str, Namer] = {}

    def of_form(language: Language, form: Features) -> Namer:
        words = words_of(language.tables, form["gender"])
        key = repr([sorted(words.items()), language.tables.rows("scales")])
        if key not in built:
            built[key] = named(names(language.tables, form["gender"]), words[0])
        return built[key]

    return of_form


def ordinals(names: Callable[[Tables, str, str], Fst]) -> Numerals:
    """`names` reads the digits of a number with leading zeros, for one gender and number."""

    @cache
    def namer(tables: Tables, gender: str, number: str) -> Namer:
        return NumberNames(names(tables, gender, number)).of

    def of_form(language: Language, form: Features) -> Namer:
        return namer(language.tables, form["gender"], form["number"])

    return of_form


def word_by_word(words: Mapping[int, str]) -> Fst:
    """Reads 0001 to 9999, where each place has an ordinal of its own: centésimo vigésimo primero."""
    last = {n: f" {words[n]}" if n in words else f" {words[n // 10 * 10]} {words[n % 10]}" for n in range(1, 100)}
    hundreds = {value: f" {words[value]}" for value in range(100, 1000, 100)}
    group = below_thousand(last, hundreds, hundreds)
    thousands = mapping((str(value), f" {words[1000 * value]}") for value in range(1, 10))
    return one_of(seq(delete("0"), group), seq(thousands, or_zero(group)))
