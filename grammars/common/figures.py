"""Moved to `textnorm.grammar`."""

from collections.abc import Iterator

from textnorm.fst.build import Rule
from textnorm.grammar import figures
from textnorm.grammar.figures import any_case as any_case

from .language import Language


def rules_of(language: Language) -> Iterator[Rule]:
    return figures.rules(language.declared)
