"""British English words from speech recognition, as digits and signs."""

from textnorm.fst.build import Grammar

from ..en import written
from ..en.numerals import BRITISH


def grammar() -> Grammar:
    return written.grammar(BRITISH, "British English")
