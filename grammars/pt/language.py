"""Portuguese. Brazil counts in bilhões, and Portugal in thousands of millions."""

from pathlib import Path

from textnorm.fst.build import Fst, NumberNames, cross, inputs, insert, maybe, one_of, repeat, seq, without
from textnorm.grammar import Alphabet, Language, Tables
from textnorm.grammar.digits import NONZERO, digits, nonzero

from ..romance import ROMANCE, numerals, romance

_FOLDER = Path(__file__).parent / "tables"
_SPELLING = {"dezesse": "dezasse", "dezenove": "dezanove", "ômetro": "ómetro", "centavo": "cêntimo"}
_ALPHABET = Alphabet("abcdefghijklmnopqrstuvwxyzáàâãçéêíóôõú", vowels="aeiouyáàâãéêíóôõú")
_E = maybe(cross(numerals.MARK, " e"))


def _below_hundred(words: dict[int, str]) -> dict[int, str]:
    return {n: words.get(n) or f"{words[n // 10 * 10]} e {words[n % 10]}" for n in range(1, 100)}


def _group(tables: Tables, gender: str) -> Fst:
    words = numerals.words_of(tables, gender)
    hundreds = {value: f" {words[value]}" for value in range(100, 1000, 100)}
    leading = {value: f"{word} e" for value, word in (hundreds | {100: " cento"}).items()}
    return numerals.below_thousand({n: f" {word}" for n, word in _below_hundred(words).items()}, hundreds, leading)


def _below_million(tables: Tables, gender: str) -> Fst:
    group = _group(tables, gender)
    return seq(numerals.counted(group, 3, " mil", " mil"), _E, numerals.or_zero(group))


def _cardinals(tables: Tables, gender: str) -> NumberNames:
    """An e stands before the last group that is said, if that is below a hundred or a round hundred."""
    if any(row["zeros"] == "9" for row in tables.rows("scales")):
        counts = [(_group(tables, "m"), 3, zeros) for zeros in (15, 12, 9, 6)]
    else:
        counts = [(_below_million(tables, "m"), 6, zeros) for zeros in (12, 6)]
    higher = (
        seq(numerals.counted(count, size, *numerals.scale_words(tables, zeros)), _E) for count, size, zeros in counts
    )
    groups, zeros = repeat(digits(3), 0), repeat("000", 0)
    simple = one_of(seq("0", nonzero(2)), seq(NONZERO, "00"))
    marked = seq(zeros, nonzero(3), groups, insert(numerals.MARK), simple, zeros)
    marks = digits(18) @ one_of(marked, without(groups, inputs(marked)))
    return NumberNames(marks @ seq(*higher, _below_million(tables, gender)))


def _ordinals(tables: Tables, gender: str, number: str) -> Fst:
    ending = ("a" if gender == "f" else "o") + "s" * (number == "pl")
    return numerals.word_by_word({value: word[:-1] + ending for value, word in numerals.ordinal_words(tables).items()})


def _portuguese(tables: Tables, singular: str) -> Language:
    ordinals = numerals.ordinal_words(tables)
    parts = {2: "meio", 3: "terço"} | {value: ordinals[value] for value in (*range(4, 11), *range(100, 1001, 100))}
    avos = {n: (f"{word} avos",) * 2 for n, word in _below_hundred(numerals.words_of(tables, "m")).items() if n > 10}
    names = numerals.cardinals(_cardinals), numerals.ordinals(_ordinals)
    plurals = {value: (word, f"{word}s") for value, word in parts.items()} | avos
    return romance("Portuguese", tables, _ALPHABET, names, plurals, singular=singular)


BRAZILIAN = _portuguese(Tables(_FOLDER, base=ROMANCE, variety="BR"), "i = 1 or i = 0 and v != 0")
EUROPEAN = _portuguese(Tables(_FOLDER, _SPELLING, ROMANCE, "PT"), "i = 1 and v = 0")
VARIETIES = {"BR": BRAZILIAN, "PT": EUROPEAN}
ALIASES = {"PT": "AO MZ CV GW ST TL MO"}
