"""Russian for scoring. Digits hide a number's case, so an error in that alone does not count, and nor does е for ё."""

from textnorm.fst.build import DIGIT, Context, Grammar, Rule, cross, delete, one_of, seq
from textnorm.grammar import scored
from textnorm.grammar.edges import END

from .language import RUSSIAN


def grammar() -> Grammar:
    ending = delete(seq("-", one_of("й я е ю м х го му ми".split())))
    rules = [
        Rule("number", "ending", ending, before=Context(DIGIT), after=END),
        Rule("spelling", "yo", cross("ё", "е")),
    ]
    return scored(RUSSIAN, rules)
