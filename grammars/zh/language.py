"""Mandarin Chinese, and how its number words combine."""

from pathlib import Path

from textnorm.grammar import Tables

from ..han import HAN, han
from ..han.numerals import Place, number_names

TABLES = Tables(Path(__file__).parent / "tables", base=HAN)
WORDS = TABLES.names("cardinal")
TRADITIONAL = {pair[0]: pair[1] for pair in TABLES.listed("traditional", "always")}
# These have another traditional form in other words, so the spoken task reads them and never writes them.
ALSO_READ = {pair[0]: pair[1] for pair in TABLES.listed("traditional", "sometimes")}


def _spell(place: Place) -> list[str]:
    if place.is_first and (place.digit, place.zeros) == (1, 1):
        return [""]
    before_scale = place.zeros == 3 or (place.scale > 0 and place.zeros == 0)
    return ["两" if place.is_first and place.digit == 2 and before_scale else WORDS[place.digit]]


CHINESE = han("Chinese", TABLES, number_names(WORDS, _spell, lambda zeros, left: ["零" if zeros else ""]), "gb18030")
