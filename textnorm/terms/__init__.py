"""Links mentions to the entries of a vocabulary."""

from textnorm.core.stage import Match
from textnorm.terms.column import Link
from textnorm.terms.stage import Terms

__all__ = ["Link", "Match", "Terms"]
