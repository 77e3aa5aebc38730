"""Lithuanian for scoring. Digits hide a number's case, so an error in that alone does not count."""

from textnorm.fst.build import DIGIT, Context, Grammar, Rule, delete, mapping, maybe, one_of, seq
from textnorm.grammar import scored
from textnorm.grammar.edges import END

from .language import LITHUANIAN
from .numerals import ordinal_endings


def grammar() -> Grammar:
    ending = delete(seq("-", one_of(ordinal_endings(LITHUANIAN, "number case gender ordinals"))))
    nouns = {"valanda": "val", "minutė": "min"}
    forms = {form: short for noun, short in nouns.items() for form in LITHUANIAN.morphology.word(noun).usual_forms}
    bodies = {"ending": ending, "time": seq(maybe(ending), " ", mapping(forms))}
    number = Context(DIGIT)
    return scored(LITHUANIAN, [Rule("number", name, body, before=number, after=END) for name, body in bodies.items()])
