"""The part of the stage protocol for linking mentions to the entries of a vocabulary."""

from abc import abstractmethod
from collections.abc import Collection, Iterable
from typing import NamedTuple

from textnorm.core.stage import TextStage


class Match(NamedTuple):
    """An entry, by its preferred name. `score` is 1 if the mention is one of its names, and otherwise under 1."""

    id: str
    name: str
    score: float


class LinkingStage(TextStage):
    takes_mentions: bool = True  # whether each line is one mention, and not running text
    ids: Collection[str] = ()  # of all its entries

    @abstractmethod
    def link(
        self, mentions: Iterable[str], *, context: str | Iterable[str | None] | None = None, top_k: int | None = None
    ) -> list[tuple[Match, ...]]:
        """Returns each mention's entries, the best first. `context` is their source text, or one for each."""
