"""French, with the tens of France, Belgium and Switzerland."""

from pathlib import Path

from textnorm.fst.build import Fst, NumberNames, cross, insert, one_of, repeat, seq, unpacked, without
from textnorm.fst.build.builders import ANY_BYTE
from textnorm.grammar import Alphabet, Language, Tables
from textnorm.grammar.digits import digits, nonzero

from ..romance import ROMANCE, numerals, romance

_ALPHABET = Alphabet("abcdefghijklmnopqrstuvwxyzàâæçéèêëîïôœùûüÿ", vowels="aeiouyàâæéèêëîïôœùûüÿ")
_ANYTHING = repeat(ANY_BYTE, 0)


def _below_hundred(words: dict[int, str]) -> dict[int, str]:
    """Where 70 and 90 have no word of their own, they count on from 60 and 80."""

    def name(value: int) -> str:
        tens = max(each for each in words if each <= value and each % 10 == 0)
        if value in words:
            return words[value]
        has_et = (value - tens) % 10 == 1 and "vingts" not in words[tens] and tens > 10
        return words[tens].replace("vingts", "vingt") + (" et " if has_et else "-") + name(value - tens)

    return {value: name(value) for value in range(1, 100)}


def group(tables: Tables, gender: str, *, plural: bool = True) -> Fst:
    """Vingt and cent take an s at the end of a number, but not before mille."""
    words = numerals.words_of(tables, gender)
    last = {n: f" {word if plural else word.replace('vingts', 'vingt')}" for n, word in _below_hundred(words).items()}
    leading = {100: " cent"} | {100 * count: f" {words[count]} cent" for count in range(2, 10)}
    return numerals.below_thousand(last, {n: word + "s" * (plural and n > 100) for n, word in leading.items()}, leading)


def _below_million(tables: Tables, gender: str, *, plural: bool = True) -> Fst:
    thousands = numerals.counted(group(tables, "m", plural=False), 3, " mille", " mille")
    return seq(thousands, numerals.or_zero(group(tables, gender, plural=plural)))


def _cardinals(tables: Tables, gender: str) -> NumberNames:
    higher = (numerals.counted(group(tables, "m"), 3, *numerals.scale_words(tables, zeros)) for zeros in (15, 12, 9, 6))
    return NumberNames(*higher, _below_million(tables, gender))


def _ordinals(tables: Tables, gender: str, number: str) -> Fst:
    """The cardinal loses a final e, and takes -ième."""
    plural, changed = "s" * (number == "pl"), {"e": "", "q": "qu", "f": "v"}
    stem = one_of(without(ANY_BYTE, *changed), *(cross(old, new) for old, new in changed.items()))
    names = unpacked(without(nonzero(6), "000001") @ _below_million(tables, "m", plural=False))
    first = " première" if gender == "f" else " premier"
    return one_of(names @ seq(_ANYTHING, stem, insert(f"ième{plural}")), cross("000001", first + plural))


def _french(tables: Tables) -> Language:
    ordinals = unpacked(NumberNames(_ordinals(tables, "m", "sg")).of(digits(1, 4)))
    parts = {n: (str(n) @ ordinals).string() for n in (*range(5, 100), *range(100, 1001, 100))} | {
        2: "demi",
        3: "tiers",
        4: "quart",
    }
    names = numerals.cardinals(_cardinals), numerals.ordinals(_ordinals)
    plurals = {value: (word, word.removesuffix("s") + "s") for value, word in parts.items()}
    return romance("French", tables, _ALPHABET, names, plurals, singular="i = 0,1", separators=" .")


_FOLDER = Path(__file__).parent / "tables"
VARIETIES = {region: _french(Tables(_FOLDER, base=ROMANCE, variety=region)) for region in ("FR", "BE", "CH")}
ALIASES = {"BE": "CD RW BI"}
FRENCH = VARIETIES["FR"]
