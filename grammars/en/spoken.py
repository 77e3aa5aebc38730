"""English text as it is read aloud."""

from dataclasses import replace

from textnorm.fst.build import Grammar
from textnorm.grammar import Language, spoken

from .language import AMERICAN


def grammar(language: Language = AMERICAN) -> Grammar:
    zeros = dict.fromkeys(["oh", "o", "nil", "nothing"], "0?")
    return replace(spoken(language), number_words={**language.number_words, **zeros})
