from textnorm.grammar import written

from .language import LANGUAGE


def grammar():
    return written(LANGUAGE)
