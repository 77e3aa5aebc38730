"""Italian, whose number words are written together below a million."""

from pathlib import Path

from textnorm.fst.build import Fst, NumberNames, cross, delete, insert, mapping, one_of, repeat, seq, unpacked, without
from textnorm.fst.build.builders import ANY_BYTE
from textnorm.grammar import Alphabet, Tables
from textnorm.grammar.digits import digits, nonzero

from ..romance import ROMANCE, numerals, romance

TABLES = Tables(Path(__file__).parent / "tables", base=ROMANCE)
_WORDS = numerals.words_of(TABLES, "alone")


def _group(three: str) -> Fst:
    """A ten loses its vowel before uno and otto, and cento does before ottanta. `three` ends a compound."""

    def name(value: int) -> str:
        tens, ones = _WORDS[value // 10 * 10], {**_WORDS, 3: three}[value % 10]
        return _WORDS.get(value) or (tens[:-1] if ones[0] in "uo" else tens) + ones

    hundreds = {str(count): f"{_WORDS[count] if count > 1 else ''}cent" for count in range(1, 10)}
    last = {f"{value:02}": name(value) for value in range(1, 100)}
    after_hundred = {key: "o" * (key[0] != "8") + word for key, word in (last | {"00": "", "03": three}).items()}
    return one_of(seq(delete("0"), mapping(last)), seq(mapping(hundreds), mapping(after_hundred)))


def _below_million(three: str = "tré") -> Fst:
    """Reads 000001 to 999999."""
    group = _group(three)
    rest = one_of(delete("000"), without(nonzero(3), "003") @ group, cross("003", three))
    return one_of(
        seq(delete("000"), group), seq(nonzero(3) @ numerals.counted(_group("tre"), 3, "mille", "mila"), rest)
    )


def _cardinals(tables: Tables, gender: str) -> NumberNames:
    """Only 1 itself agrees: ventuno persone."""
    six, three = (seq(insert(" "), each) for each in (_below_million(), _group("tré")))
    higher = (
        numerals.counted(count, size, *numerals.scale_words(tables, zeros))
        for count, size, zeros in ((three, 3, 15), (six, 6, 9), (three, 3, 6))
    )
    one = f"{1:018}"
    others = without(digits(18), one) @ seq(*higher, one_of(delete("000000"), six))
    return NumberNames(one_of(others, cross(one, numerals.words_of(tables, gender)[1])))


def _ordinals(tables: Tables, gender: str, number: str) -> Fst:
    """From 11 on, the cardinal takes -esimo. It loses its vowel, unless it ends in tre or sei."""
    vowel = {"sg": "oa", "pl": "ie"}[number][gender == "f"]
    first = {f"{value:06}": word[:-1] + vowel for value, word in numerals.ordinal_words(tables).items()}
    anything = repeat(ANY_BYTE, 0)
    whole, thousands = seq(anything, one_of("tre", "sei")), seq(anything, "mila")
    cut = without(anything, whole, thousands) @ seq(anything, delete(ANY_BYTE))
    stem = one_of(whole, seq(anything, cross("mila", "mill")), cut)
    names = unpacked(without(nonzero(6), *first) @ _below_million("tre"))
    return one_of(mapping(first), names @ seq(stem, insert(f"esim{vowel}")))


def _parts() -> dict[int, tuple[str, str]]:
    ordinals = unpacked(NumberNames(_ordinals(TABLES, "m", "sg")).of(digits(1, 4)))
    parts = {value: (str(value) @ ordinals).string() for value in (*range(3, 100), *range(100, 1001, 100))} | {
        2: "mezzo"
    }
    return {value: (word, f"{word[:-1]}i") for value, word in parts.items()}


ITALIAN = romance(
    "Italian",
    TABLES,
    Alphabet("abcdefghijklmnopqrstuvwxyzàèéìòù", vowels="aeiouyàèéìòù"),
    (numerals.cardinals(_cardinals), numerals.ordinals(_ordinals)),
    _parts(),
)
