"""Portuguese words from speech recognition, as digits and signs. The numbers of both varieties are understood."""

from dataclasses import replace

from textnorm.fst.build import Grammar, cross, delete, join, maybe, one_of, seq
from textnorm.grammar.costs import SPECIFIC
from textnorm.grammar.digits import digits
from textnorm.grammar.edges import END

from ..romance.writing import clock_rules, inverse_for, write
from .language import BRAZILIAN, EUROPEAN


def grammar() -> Grammar:
    inverse = inverse_for([BRAZILIAN, EUROPEAN])
    european = {name: name for name in EUROPEAN.scales[12].noun.usual_forms}
    inverse = replace(inverse, kept_scales={**inverse.kept_scales, **european}, count_digits=6)
    # Brazilians say a telephone number in digits and pairs, and meia for six.
    said = join(one_of(inverse.digit, cross("meia", "6"), inverse.within(10, 99)), delete(seq(maybe(","), " ")))
    local = seq(maybe("9"), digits(4), cross("", "-"), digits(4))
    number = one_of(local, seq(cross("", "("), digits(2), cross("", ") "), local))
    telephone = inverse.rule("telephone", "brazilian", (said @ number).optimize(), after=END, cost=SPECIFIC)
    return write(BRAZILIAN, inverse, [telephone, *clock_rules(BRAZILIAN, inverse)], tight="%‰°")
