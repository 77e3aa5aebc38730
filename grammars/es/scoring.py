"""Spanish for scoring."""

from textnorm.fst.build import Grammar
from textnorm.grammar import scored, varied

from .language import ALIASES, VARIETIES


def grammar() -> Grammar:
    return varied({region: scored(language) for region, language in VARIETIES.items()}, ALIASES)
