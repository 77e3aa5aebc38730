"""Moved to `textnorm.grammar`."""

from textnorm.grammar.tables import *  # noqa: F403
