"""Moved to `textnorm.grammar`."""

from collections.abc import Iterable
from dataclasses import dataclass, field

from textnorm.fst.build import Grammar, Rule
from textnorm.grammar import inverse
from textnorm.grammar.inverse import lower as lower
from textnorm.grammar.inverse import stop as stop

heard = inverse.invert_lowercase


@dataclass(frozen=True, eq=False)
class Inverse(inverse.Inverse):
    equivalents: dict[str, list[str]] = field(default_factory=dict, kw_only=True)

    def grammar(self, name: str, rules: Iterable[Rule], legacy_encoding: str = "") -> Grammar:
        return Grammar(
            name, list(rules), equivalents=self.equivalents, options=inverse.OPTIONS, legacy_encoding=legacy_encoding
        )
