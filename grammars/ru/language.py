"""The features of Russian."""

from pathlib import Path
from string import ascii_lowercase

from textnorm.grammar import Alphabet, Language, Tables
from textnorm.grammar.inflected import SENSES
from textnorm.grammar.inflected.numerals import cardinals, ordinals

from ..slavic import PLURAL, SLAVIC

RUSSIAN = Language(
    "Russian",
    Tables(Path(__file__).parent / "tables", base=SLAVIC),
    # Addresses, acronyms and Roman numerals are in Latin letters.
    Alphabet("абвгдеёжзийклмнопрстуфхцчшщъыьэюя" + ascii_lowercase, vowels="аеёиоуыэюяaeiouy"),
    cardinals,
    ordinal=ordinals,
    features={"case": "nom acc gen loc ins dat", "gender": "masc fem neut collective", "animacy": "inanimate animate"},
    # The paucal is the counted form: два часа.
    pattern_features=SENSES | {"number": "sg pl paucal"},
    plural=PLURAL | {"one": "n % 10 = 1 and n % 100 != 11", "several": ""},
    point=",",
    separators=" ",
    legacy_encoding="cp1251",
)
