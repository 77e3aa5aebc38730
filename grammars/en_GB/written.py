"""British English words from speech recognition, as digits and signs."""

from collections.abc import Iterator
from dataclasses import replace

from textnorm.fst.build import Context, Grammar, Rule, cross, insert, one_of, without
from textnorm.grammar.costs import CERTAIN, USUAL
from textnorm.grammar.edges import WORD_END, before
from textnorm.grammar.inverse import Inverse

from ..en import written
from .language import BRITISH


def grammar() -> Grammar:
    return written.grammar(BRITISH, _pounds)


def _pounds(inverse: Inverse) -> Iterator[Rule]:
    pounds = cross(one_of(" pound", " pounds"), "£")
    no_weight = Context(WORD_END, unless=before(one_of("of", "heavier", "lighter", "in weight")))
    amount = inverse.sign, inverse.whole, inverse.fraction
    scaled = replace(inverse, kept_scales={word: word for word in ("million", "billion", "trillion")}).scaled
    yield inverse.rule("money", "pounds", *amount, pounds, order=(0, 3, 1, 2), after=no_weight)
    yield inverse.rule(
        "money", "pounds", inverse.sign, scaled, pounds, order=(0, 2, 1), after=no_weight, cost=USUAL - 1
    )
    pence = cross(one_of(" pound ", " pounds "), "."), inverse.within(10, 99)
    no_word = Context(without(WORD_END, " ", "-"))
    yield inverse.rule("money", "coins", inverse.sign, insert("£"), inverse.whole, *pence, after=no_word, cost=CERTAIN)
