"""Links as columns."""

import os
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import polars as pl

from textnorm.core.columns import lists
from textnorm.core.errors import InputError, SettingError
from textnorm.core.stage import FrameStage, LinkingStage, TextStage
from textnorm.terms.reading import as_setting
from textnorm.terms.stage import Terms

_MATCH = {"id": pl.String(), "name": pl.String(), "score": pl.Float64()}
LINKS = pl.Struct({**_MATCH, "matches": pl.List(pl.Struct(_MATCH))})


def links(terms: LinkingStage, mentions: pl.Series, contexts: pl.Series | None = None) -> pl.Series:
    """A struct for each row. Where nothing matches, its fields are null and its list is empty."""
    for column in mentions, contexts:
        if column is not None and column.dtype not in (pl.String, pl.Categorical, pl.Enum, pl.Null):
            raise InputError(f"the column {column.name!r} holds {column.dtype}, not text. Name another column.")
    found = terms.link(
        mentions.cast(pl.String).fill_null("").to_list(), context=None if contexts is None else contexts.to_list()
    )
    flat = pl.DataFrame([match for own in found for match in own], _MATCH, orient="row").to_struct()
    sizes = pl.Series([len(own) for own in found], dtype=pl.Int64)
    rows = lists(flat, sizes).to_frame("matches")
    return rows.select(pl.col("matches").list.first().struct.unnest(), "matches").to_struct(mentions.name)


class Link(FrameStage):
    """Writes each mention's preferred name, and beside it NAME_id, NAME_score and, with `matches`, NAME_matches.

    Where nothing matches, the mention stays. `context` is a column with the text that each mention comes from.
    The other settings are those of `textnorm.load`.
    """

    def __init__(
        self,
        vocabulary: Any = None,
        *,
        model: str | os.PathLike[str] | None = None,
        options: Mapping[str, str | float] | None = None,
        context: str | None = None,
        matches: bool = False,
    ) -> None:
        if (vocabulary is None) == (model is None):
            raise SettingError("give a link either a vocabulary or a model.")
        source = {"vocabulary": as_setting(vocabulary)} if model is None else {"model": str(Path(model).absolute())}
        chosen = {"options": {name: str(value) for name, value in options.items()}} if options else {}
        self._terms = Terms({**source, **chosen})
        self._context, self._fields = context, ("id", "score", "matches")[: 3 if matches else 2]
        self.gpus = self._terms.gpus

    @property
    def settings(self) -> dict[str, Any]:
        own = {"context": self._context, "matches": "matches" in self._fields}
        return self._terms.settings | {name: value for name, value in own.items() if value}

    @property
    def key_columns(self) -> tuple[str, ...]:
        return (self._context,) if self._context else ()

    def extra_columns(self, target: str) -> tuple[str, ...]:
        return tuple(f"{target}_{field}" for field in self._fields)

    def transform(self, frame: pl.LazyFrame, columns: Mapping[str, str]) -> pl.LazyFrame:
        for source, target in columns.items():
            read = [pl.selectors.by_name(name).as_expr() for name in (source, *self.key_columns)]
            linked = pl.map_batches(read, lambda given: links(self._terms, *given), LINKS, is_elementwise=True)
            found = pl.col("\0links").struct
            others = (
                found[field].alias(name) for field, name in zip(self._fields, self.extra_columns(target), strict=True)
            )
            frame = frame.with_columns(linked.alias("\0links"))
            frame = frame.with_columns(found["name"].fill_null(read[0].cast(pl.String)).alias(target), *others).drop(
                "\0links"
            )
        return frame


def with_ids(stage: TextStage) -> TextStage | Link:
    """A stage that links mentions, as the one that also writes their ids and scores. Any other stays as it is."""
    if not (isinstance(stage, LinkingStage) and stage.takes_mentions):
        return stage
    return Link(**{key: value for key, value in stage.settings.items() if key != "task"})
