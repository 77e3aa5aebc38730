"""Lithuanian text as it is read aloud."""

from dataclasses import replace

from textnorm.fst.build import Grammar
from textnorm.grammar import spoken

from . import endings
from .language import LITHUANIAN
from .numerals import ordinal_words


def grammar() -> Grammar:
    forms = LITHUANIAN.system.forms("number case gender ordinals")
    values = {word: value for form in forms for value, word in ordinal_words(LITHUANIAN, form).items()}
    values |= {short.rstrip("."): 10**zeros for zeros, scale in LITHUANIAN.scales.items() for short in scale.written}
    return replace(spoken(LITHUANIAN, endings.rules(LITHUANIAN)), number_words=values | LITHUANIAN.number_words)
