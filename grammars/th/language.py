"""Thai, and how its number words combine."""

from functools import cache
from pathlib import Path

from textnorm.fst.build import Fst, NumberNames, cross, delete, insert, mapping, one_of, seq
from textnorm.grammar import Language, Tables
from textnorm.grammar.alphabet import BASIC_LATIN
from textnorm.grammar.digits import digits, named, nonzero
from textnorm.grammar.language import Namer

TABLES = Tables(Path(__file__).parent / "tables")
LETTER = one_of(map(chr, [*range(0xE01, 0xE3B), *range(0xE40, 0xE4F)]))
_WORDS = TABLES.names("cardinal")


@cache
def cardinals(*, loose: bool = False) -> Namer:
    """A last 1 after other digits is เอ็ด, in every block of six. `loose` also allows what people say instead."""
    ones = {str(value): _WORDS[value] for value in range(1, 10)}

    def place(zeros: int) -> Fst:
        words = {digit: word + _WORDS[10**zeros] for digit, word in ones.items()}
        return mapping({"0": ""} | words | ({"1": "สิบ", "2": "ยี่สิบ"} if zeros == 1 else {}))

    upper = seq(*(place(zeros) for zeros in (5, 4, 3, 2, 1)))
    last = mapping({"0": ""} | ones | {"1": "เอ็ด"})
    first = one_of(seq(delete("00000"), mapping(ones)), seq(nonzero(5) @ upper, last))
    later = seq(upper, last)
    if loose:
        bare = (
            seq(cross("0" * (5 - n) + "1", _WORDS[10**n]), nonzero(n) @ seq(insert("0" * (6 - n)), digits(n)) @ later)
            for n in (2, 3, 4, 5)
        )
        first = one_of(first, bare, seq(nonzero(4), "01") @ seq(upper, cross("1", "หนึ่ง")))
        later = one_of(later, seq(digits(4), "01") @ seq(upper, cross("1", "หนึ่ง")))
    million = insert("ล้าน")
    blocks = (seq(delete("000000" * (2 - more)), first, *[million, later] * more) for more in range(3))
    return named(NumberNames(one_of(blocks)), _WORDS[0])


THAI = Language(
    "Thai",
    TABLES,
    # Addresses and codes in Thai text are written in these.
    BASIC_LATIN,
    lambda language, form: cardinals(),
    options={"clock": ["formal", "colloquial"], "baht": ["plain", "exact"]},
    machines={"thai-letter": LETTER},
    space="",
    cased=False,
    legacy_encoding="cp874",
)
