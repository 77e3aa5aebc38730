"""Latvian text as it is read aloud."""

from textnorm.fst.build import Grammar
from textnorm.grammar.inflected.tasks import spoken

from .language import LATVIAN


def grammar() -> Grammar:
    return spoken(LATVIAN)
