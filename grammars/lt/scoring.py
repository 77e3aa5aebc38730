"""Lithuanian for scoring. Digits hide a number's case, so an error in that alone does not count."""

from textnorm.fst.build import DIGIT, Context, Grammar, Rule, delete, one_of, seq
from textnorm.grammar import scored
from textnorm.grammar.edges import END

from .language import LITHUANIAN
from .numerals import ordinal_endings


def grammar() -> Grammar:
    ending = delete(seq("-", one_of(ordinal_endings(LITHUANIAN, "number case gender ordinals"))))
    return scored(LITHUANIAN, [Rule("number", "ending", ending, before=Context(DIGIT), after=END)])
