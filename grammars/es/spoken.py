"""Spanish text as it is read aloud."""

from textnorm.fst.build import Grammar
from textnorm.grammar import varied

from ..romance import read_aloud
from .language import ALIASES, VARIETIES


def grammar() -> Grammar:
    return varied({region: read_aloud(language) for region, language in VARIETIES.items()}, ALIASES)
