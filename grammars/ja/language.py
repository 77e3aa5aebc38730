"""Japanese, and how its number words combine."""

from pathlib import Path

from textnorm.grammar import Tables

from ..han import HAN, han
from ..han.numerals import Place, number_names

TABLES = Tables(Path(__file__).parent / "tables", base=HAN)
WORDS = TABLES.names("cardinal")


def _spell(place: Place) -> list[str]:
    """十, 百 and 千 need no 一, but it is 一千万 and 一万一千."""
    is_bare = place.zeros in (1, 2) or (place.zeros == 3 and place.is_first and not place.scale)
    return ["" if place.digit == 1 and is_bare else WORDS[place.digit]]


JAPANESE = han("Japanese", TABLES, number_names(WORDS, _spell, lambda zeros, left: [""]), "cp932")
