"""The spoken task of a language with a table of ordinals."""

from dataclasses import replace

from textnorm.fst.build import Grammar
from textnorm.grammar import speech
from textnorm.grammar.inflected.numerals import ordinal_words
from textnorm.grammar.language import Language


def spoken(language: Language) -> Grammar:
    forms = language.system.forms("sg pl case agreement")
    values = {word: value for form in forms for value, word in ordinal_words(language, form).items()}
    values |= {short.rstrip("."): 10**zeros for zeros, scale in language.scales.items() for short in scale.written}
    return replace(speech.spoken(language), number_words=values | language.number_words)
