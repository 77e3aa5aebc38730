"""The rules are in the shared patterns now."""

from textnorm.fst.build import one_of
from textnorm.grammar.digits import roman

SMALL = roman(range(1, 40))
ONE_LETTER = one_of("I", "V", "X")
