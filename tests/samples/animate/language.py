"""A made-up language in which a number before an animate object is in the genitive, as in Russian."""

from pathlib import Path

from textnorm.fst.build import NumberNames, mapping
from textnorm.grammar import Alphabet, Language, Tables


def cardinals(language, form):
    return NumberNames(mapping((str(value), words[0]) for value, words in language.numerals(form).items() if value))


LANGUAGE = Language(
    "Animate",
    Tables(Path(__file__).parent / "tables"),
    Alphabet("abdegiklmnorstu"),
    cardinals,
    features={"case": "nom acc gen", "animacy": "inanimate animate"},
    plural={"one": "i = 1 and v = 0", "few": "i = 2..4 and v = 0", "other": ""},
    cased=False,
)
