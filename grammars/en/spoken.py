"""English text as it is read aloud."""

from dataclasses import replace

from textnorm.fst.build import Grammar

from ..common.speech import latin_grammar
from . import dates, names, numbers, times
from .numerals import AMERICAN, Variety


def grammar(variety: Variety = AMERICAN, name: str = "English") -> Grammar:
    rules = [rule for family in (dates, times, names, numbers) for rule in family.rules(variety)]
    shared = latin_grammar(name, variety.language, rules, names.places())
    return replace(shared, number_words={**shared.number_words, "oh": "0?", "o": "0?"})
