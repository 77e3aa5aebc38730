"""British English words from speech recognition, as digits and signs."""

from collections.abc import Iterator
from dataclasses import replace

from textnorm.fst.build import Context, Grammar, Rule, cross, one_of
from textnorm.grammar.costs import USUAL
from textnorm.grammar.edges import WORD_END, before
from textnorm.grammar.inverse import Inverse

from ..en import written
from .language import BRITISH


def grammar() -> Grammar:
    return written.grammar(BRITISH, _pounds)


def _pounds(inverse: Inverse) -> Iterator[Rule]:
    pounds = cross(one_of(" pound", " pounds"), "£")
    no_weight = Context(WORD_END, unless=before(one_of("of", "heavier", "lighter", "in weight")))
    scaled = replace(inverse, kept_scales={"million": "million", "billion": "billion"}).scaled
    yield inverse.rule("money", "pounds", inverse.whole, inverse.fraction, pounds, order=(2, 0, 1), after=no_weight)
    yield inverse.rule("money", "pounds", scaled, pounds, order=(1, 0), after=no_weight, cost=USUAL - 1)
