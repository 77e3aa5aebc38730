"""Italian words from speech recognition, as digits and signs."""

from dataclasses import replace

from textnorm.fst.build import Grammar

from ..romance.writing import clock_rules, inverse_for, write
from .language import ITALIAN


def grammar() -> Grammar:
    inverse = replace(inverse_for([ITALIAN]), compounds=True)
    return write(ITALIAN, inverse, clock_rules(ITALIAN, inverse), tight="%‰°")
