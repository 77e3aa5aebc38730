from textnorm.grammar import spoken

from .language import LANGUAGE


def grammar():
    return spoken(LANGUAGE)
