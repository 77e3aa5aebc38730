"""Moved to `textnorm.grammar`."""

from textnorm.fst.build.unicode import *  # noqa: F403
from textnorm.grammar.characters import *  # noqa: F403
