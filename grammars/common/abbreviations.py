"""A place that a language defines for its abbreviations in Python. It is a row of patterns now."""

from typing import NamedTuple

from textnorm.fst.build import Context
from textnorm.grammar.costs import USUAL
from textnorm.grammar.edges import START


class Place(NamedTuple):
    before: Context = START
    after: Context | None = None  # by default, the end of a word
    cost: int = USUAL
