"""Chinese text as it is read aloud. It reads both scripts, and writes the one that the tag names."""

from textnorm.fst.build import Grammar
from textnorm.grammar import varied
from textnorm.grammar.varieties import transliterated

from ..han import read_aloud
from .language import ALSO_READ, CHINESE, TRADITIONAL


def grammar() -> Grammar:
    simplified = read_aloud(CHINESE, {plain: [other] for plain, other in (TRADITIONAL | ALSO_READ).items()})
    return varied({"Hans": simplified, "Hant": transliterated(simplified, TRADITIONAL)}, {"Hant": "TW HK MO"})
