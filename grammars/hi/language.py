"""Hindi, which counts in lakhs and crores."""

from pathlib import Path

from textnorm.fst.build import NumberNames, mapping, one_of
from textnorm.grammar import Language, Tables
from textnorm.grammar.alphabet import BASIC_LATIN

TABLES = Tables(Path(__file__).parent / "tables")
WORDS = TABLES.names("cardinal")
DEVANAGARI_DIGITS = {str(value): chr(0x966 + value) for value in range(10)}
# A letter with a dot below may be one character or two.
EQUIVALENTS = {plain: [other] for plain, other in DEVANAGARI_DIGITS.items()} | {
    f"{letter}\u093c": [joined] for letter, joined in zip("जडढफ", "\u095b\u095c\u095d\u095e", strict=True)
}


def _names() -> NumberNames:
    """Above the hundreds, each group has two digits."""
    sizes = {17: 1, **dict.fromkeys(range(15, 2, -2), 2), 2: 1, 0: 2}
    return NumberNames(
        *(
            mapping(
                {"0" * size: ""}
                | {
                    f"{n:0{size}}": f" {WORDS[n]} {WORDS[10**zeros] if zeros else ''}".rstrip()
                    for n in range(1, 10**size)
                }
            )
            for zeros, size in sizes.items()
        )
    )


_NAMES = _names()
HINDI = Language(
    "Hindi",
    TABLES,
    # Addresses and codes are written in these.
    BASIC_LATIN,
    lambda language, form: _NAMES,
    machines={"devanagari": one_of(map(chr, range(0x900, 0x964)))},
    cased=False,
)
