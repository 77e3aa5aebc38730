"""British English text as it is read aloud."""

from textnorm.fst.build import Grammar

from ..en import spoken
from .language import BRITISH


def grammar() -> Grammar:
    return spoken.grammar(BRITISH)
