"""Russian text as it is read aloud."""

from textnorm.fst.build import Grammar
from textnorm.grammar.inflected.tasks import spoken

from .language import RUSSIAN


def grammar() -> Grammar:
    return spoken(RUSSIAN)
