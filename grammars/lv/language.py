"""The features of Latvian."""

from pathlib import Path

from textnorm.grammar import Alphabet, Language, Tables
from textnorm.grammar.inflected import INFLECTED, SENSES
from textnorm.grammar.inflected.numerals import cardinals, ordinals

LATVIAN = Language(
    "Latvian",
    Tables(Path(__file__).parent / "tables", base=INFLECTED),
    Alphabet("aābcčdeēfgģhiījkķlļmnņopqrsštuūvwxyzž", vowels="aāeēiīouūy"),
    cardinals,
    ordinal=ordinals,
    # The instrumental has the forms of the accusative singular and the dative plural, so it is left out.
    features={"case": "nom acc gen loc dat", "gender": "masc fem"},
    pattern_features=SENSES,
    # A noun agrees with the last word of a decimal too. The last word of "several" does not inflect.
    plural={
        "one": "v = 0 and n % 10 = 1 and n % 100 != 11 or f % 10 = 1 and f % 100 != 11",
        "many": "v != 0",
        "other": "n % 1000 = 0",
        "few": "n % 10 = 2..9 and n % 100 != 11..19",
        "several": "",
    },
    point=",",
    separators=" ",
    legacy_encoding="cp1257",
)
