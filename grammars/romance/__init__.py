"""What Spanish, French, Italian and Portuguese share."""

from dataclasses import replace
from functools import partial
from pathlib import Path

from textnorm.fst.build import Grammar, mapping
from textnorm.grammar import Alphabet, Language, Tables, spoken
from textnorm.grammar.language import Numerals

from .nouns import gendered_words

ROMANCE = Tables(Path(__file__).parent / "tables")
# After a round million, the noun takes "de".
_MILLIONS = "i != 0 and i % 1000000 = 0 and v = 0"


def romance(
    name: str,
    tables: Tables,
    alphabet: Alphabet,
    numerals: tuple[Numerals, Numerals],
    parts: dict[int, tuple[str, str]],
    *,
    singular: str = "i = 1 and v = 0",
    point: str = ",",
    separators: str = ". ",
) -> Language:
    """`numerals` names cardinals and ordinals. `parts` gives each denominator's singular and plural."""
    return Language(
        name,
        tables,
        alphabet,
        numerals[0],
        ordinal=numerals[1],
        # A number that counts no noun has a form of its own: uno, but un libro.
        features={"gender": "alone m f"},
        plural={"one": singular, "many": _MILLIONS, "other": ""},
        machines={
            "gendered": partial(gendered_words, tables, alphabet),
            "part": lambda form: mapping((str(n), names[form.get("number") == "pl"]) for n, names in parts.items()),
        },
        point=point,
        separators=separators,
        legacy_encoding="cp1252",
    )


def read_aloud(language: Language) -> Grammar:
    values = {word: int(row["value"]) for row in language.tables.rows("ordinals") for word in [row["ordinal"]]}
    return replace(spoken(language), number_words=values | language.number_words)
