"""Moved to `textnorm.grammar`."""

from textnorm.grammar.scoring import *  # noqa: F403
