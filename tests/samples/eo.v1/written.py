from textnorm.fst.build import Grammar

from ..common import writing
from ..common.digits import integer
from ..common.inverse import heard
from .spoken import ESPERANTO


def grammar() -> Grammar:
    digit = heard(ESPERANTO.digit)
    inverse = writing.inverse_of(ESPERANTO, heard(ESPERANTO.cardinal(integer(6))), digit)
    return inverse.grammar("Esperanto", writing.rules(ESPERANTO, inverse, digit, sign_first=False))
