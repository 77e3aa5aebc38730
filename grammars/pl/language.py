"""The features of Polish."""

from pathlib import Path

from textnorm.grammar import Alphabet, Language, Tables
from textnorm.grammar.inflected import SENSES
from textnorm.grammar.inflected.numerals import cardinals, ordinals

from ..slavic import PLURAL, SLAVIC

POLISH = Language(
    "Polish",
    Tables(Path(__file__).parent / "tables", base=SLAVIC),
    Alphabet("aąbcćdeęfghijklłmnńoópqrsśtuvwxyzźż", vowels="aąeęioóuy"),
    cardinals,
    ordinal=ordinals,
    # Masculine nouns are things, animals or men (virile). A collective noun is counted with dwoje.
    features={"case": "nom acc gen loc ins dat", "gender": "masc fem neut virile animate collective"},
    pattern_features=SENSES,
    plural=PLURAL | {"one": "n = 1", "several": ""},
    point=",",
    separators=" ",
    legacy_encoding="cp1250",
)
