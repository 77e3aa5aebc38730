"""Ways to write numbers that do not depend on the language."""

import sys
import unicodedata
from collections.abc import Callable, Iterable, Iterator

from textnorm.fst.build import DIGIT, Fst, NumberNames, cross, delete, mapping, one_of, repeat, seq, without

NONZERO = without(DIGIT, "0")
_ROMAN_VALUES = {"M": 1000, "CM": 900, "D": 500, "CD": 400, "C": 100, "XC": 90, "L": 50, "XL": 40}
_ROMAN_VALUES |= {"X": 10, "IX": 9, "V": 5, "IV": 4, "I": 1}
_ROMAN_SIGNS = {unicodedata.normalize("NFKC", sign): sign for sign in map(chr, range(0x2160, 0x2170))}


def digits(least: int, most: int | None = None) -> Fst:
    return repeat(DIGIT, least, most or least)


def integer(most_digits: int) -> Fst:
    """With no leading zero and no separators."""
    return one_of("0", seq(NONZERO, repeat(DIGIT, 0, most_digits - 1)))


def grouped(separator: str, least_groups: int, most_groups: int) -> Fst:
    """Reads a number with a separator before each group of three, and writes its digits."""
    return seq(NONZERO, repeat(DIGIT, 0, 2), repeat(seq(delete(separator), digits(3)), least_groups, most_groups))


def between(low: int, high: int) -> Fst:
    return one_of(map(str, range(low, high + 1)))


def falling() -> Fst:
    """Accepts two numbers below 100 with a dash between them, where the second is no greater."""
    return one_of(f"{first}-{second}" for first in range(100) for second in range(first + 1)).optimize()


def two_digits(low: int, high: int) -> Fst:
    """Reads 07, and writes 7."""
    return mapping((f"{value:02}", str(value)) for value in range(low, high + 1))


def padded() -> Fst:
    """Reads 7, and writes 07."""
    return two_digits(0, 99).invert()


def roman(values: Iterable[int]) -> Fst:
    """Reads a Roman numeral, and writes its digits."""
    return mapping((to_roman(value), str(value)) for value in values)


def any_roman(values: Iterable[int]) -> Fst:
    """Like `roman`, but it also reads Unicode's own numerals, such as Ⅶ and ⅹⅳ."""
    return mapping((each, str(value)) for value in values for each in _roman_spellings(to_roman(value)))


def _roman_spellings(numeral: str) -> list[str]:
    """Unicode has a sign for each letter, and one for each number up to twelve, which can only come last."""
    found = [numeral]
    for cut in range(len(numeral)):
        if numeral[cut:] in _ROMAN_SIGNS:
            signs = "".join(_ROMAN_SIGNS[each] for each in [*numeral[:cut], numeral[cut:]])
            found += [signs, signs.lower()]
    return found


def to_roman(value: int) -> str:
    numeral = ""
    for letters, worth in _ROMAN_VALUES.items():
        count, value = divmod(value, worth)
        numeral += letters * count
    return numeral


def _beyond_ascii() -> Iterator[str]:
    return (character for character in map(chr, range(0x80, sys.maxunicode + 1)) if character.isnumeric())


def other_digits() -> Fst:
    """Reads a digit of another script, or a raised, lowered or circled one, and writes 0 to 9."""
    return mapping((each, str(unicodedata.digit(each))) for each in _beyond_ascii() if each.isdigit())


def fraction_signs() -> Fst:
    """Reads ½, and writes 1/2."""
    spelled = {each: unicodedata.normalize("NFKC", each).replace("\u2044", "/") for each in _beyond_ascii()}
    return mapping((each, text) for each, text in spelled.items() if "/" in text[:-1])


def named(names: NumberNames, zero: str) -> Callable[[Fst], Fst]:
    """Returns a function whose machine names the numbers that `written` reads, zero too."""
    return lambda written: one_of(names.of(written), written @ cross("0", zero))


def nonzero(count: int) -> Fst:
    return without(digits(count), "0" * count)
