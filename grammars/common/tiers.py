"""Moved to `textnorm.grammar`."""

from textnorm.grammar.costs import *  # noqa: F403
