"""Spanish, whose regions differ in the decimal separator and in what $ means."""

from dataclasses import replace
from pathlib import Path

from textnorm.fst.build import Fst, NumberNames, seq
from textnorm.grammar import Alphabet, Tables

from ..romance import ROMANCE, numerals, romance

TABLES = Tables(Path(__file__).parent / "tables", base=ROMANCE)
_ALPHABET = Alphabet("abcdefghijklmnopqrstuvwxyzáéíñóúü", vowels="aeiouyáéíóúü")


def _below_hundred(words: dict[int, str]) -> dict[int, str]:
    return {n: words.get(n) or f"{words[n // 10 * 10]} y {words[n % 10]}" for n in range(1, 100)}


def _group(gender: str) -> Fst:
    words = numerals.words_of(TABLES, gender)
    hundreds = {value: f" {words[value]}" for value in range(100, 1000, 100)}
    last = {value: f" {word}" for value, word in _below_hundred(words).items()}
    return numerals.below_thousand(last, hundreds, hundreds | {100: " ciento"})


def _below_million(gender: str) -> Fst:
    """The count of thousands agrees too: doscientas mil personas."""
    thousands = numerals.counted(_group("f" if gender == "f" else "m"), 3, " mil", " mil")
    return seq(thousands, numerals.or_zero(_group(gender)))


def _cardinals(tables: Tables, gender: str) -> NumberNames:
    higher = (numerals.counted(_below_million("m"), 6, *numerals.scale_words(tables, zeros)) for zeros in (12, 6))
    return NumberNames(*higher, _below_million(gender))


def _ordinals(tables: Tables, gender: str, number: str) -> Fst:
    def inflected(word: str) -> str:
        if (gender, number) == ("m", "sg") and word.endswith(("primero", "tercero")):
            return word[:-1]
        return word[:-1] + ("a" if gender == "f" else "o") + "s" * (number == "pl")

    return numerals.word_by_word({value: inflected(word) for value, word in numerals.ordinal_words(tables).items()})


def _parts() -> dict[int, tuple[str, str]]:
    """From 11 on, a denominator is its cardinal in one word, and -avo."""
    plain = str.maketrans("éó", "eo")
    names = _below_hundred(numerals.words_of(TABLES, "m"))
    stems = {n: word.replace(" y ", "i").replace("ú", "u").translate(plain) for n, word in names.items()}
    parts = {n: stem.replace("ocho", "och").removesuffix("a") + "avo" for n, stem in stems.items() if n > 10}
    parts |= {n: stem + "avo" for n, stem in stems.items() if n > 10 and stem.endswith("ocho")}
    ordinals = numerals.ordinal_words(TABLES)
    parts |= {2: "medio", 3: "tercio"} | {n: ordinals[n] for n in (*range(4, 11), *range(100, 1001, 100))}
    return {value: (word, f"{word}s") for value, word in parts.items()}


_COMMA, _POINT = (",", ". "), (".", ", ")
_NUMERALS = numerals.cardinals(_cardinals), numerals.ordinals(_ordinals)
VARIETIES = {
    region: romance(
        "Spanish", replace(TABLES, variety=region), _ALPHABET, _NUMERALS, _parts(), point=point, separators=separators
    )
    for region, (point, separators) in {"ES": _COMMA, "AR": _COMMA, "MX": _POINT, "419": _POINT}.items()
}
ALIASES = {"AR": "CL CO UY", "MX": "DO CU", "419": "US PR GT HN NI SV PA PE"}
