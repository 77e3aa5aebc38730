"""Japanese text with its numbers in kanji. A speech system's dictionary then reads each with its counter."""

from textnorm.fst.build import Grammar

from ..han import read_aloud
from .language import JAPANESE


def grammar() -> Grammar:
    return read_aloud(JAPANESE, {",": ["\uff0c"]})
