"""Stages that drop rows, by the values of the step's columns."""

import hashlib
from collections.abc import Callable, Mapping
from dataclasses import asdict, dataclass
from typing import Any

import polars as pl

from textnorm.core.errors import SettingError
from textnorm.core.stage import FrameStage
from textnorm.numeric.columns import named
from textnorm.pipeline.text_steps import compiled


@dataclass(frozen=True, kw_only=True, repr=False)
class RowFilter(FrameStage):
    """Keeps some rows, in their order, and changes no value."""

    @property
    def settings(self) -> dict[str, Any]:
        return {name: value for name, value in asdict(self).items() if value is not None}


def _texts(frame: pl.LazyFrame, columns: Mapping[str, str]) -> list[pl.Expr]:
    """Returns the values as text, so that they are the same in every format. What is missing is empty."""
    schema, texts = frame.collect_schema(), []
    for name, target in columns.items():
        if name != target:
            raise SettingError("a step that drops rows writes no column. Remove its 'into'.")
        value = named(name)
        if schema[name].is_nested():
            value = pl.when(value.is_not_null()).then(pl.struct(value).struct.json_encode())
        elif schema[name].is_float():
            value = value.fill_nan(None).cast(pl.String).str.strip_suffix(".0")
        elif schema[name] == pl.Binary:
            value = value.bin.encode("hex")
        elif schema[name] == pl.Duration:
            value = value.dt.to_string()
        texts.append(value.cast(pl.String).fill_null(""))
    return texts


def _is_empty(text: pl.Expr) -> pl.Expr:
    return text.str.strip_chars() == ""


@dataclass(frozen=True, kw_only=True, repr=False)
class DropRows(RowFilter):
    """Drops a row if any of the columns is empty or, with `pattern`, holds a match of that regular expression."""

    pattern: str | None = None

    def __post_init__(self) -> None:
        if self.pattern is not None:
            compiled(self.pattern)

    def transform(self, frame: pl.LazyFrame, columns: Mapping[str, str]) -> pl.LazyFrame:
        return frame.filter(~pl.any_horizontal(map(self._is_unwanted, _texts(frame, columns))))

    def _is_unwanted(self, text: pl.Expr) -> pl.Expr:
        if self.pattern is None:
            return _is_empty(text)
        search = compiled(self.pattern).search
        return text.map_batches(
            lambda texts: pl.Series([bool(search(each)) for each in texts.to_list()], dtype=pl.Boolean),
            pl.Boolean,
            is_elementwise=True,
        )


class Deduplicate(RowFilter):
    """Keeps the first of the rows that agree in all the columns. Rows in which they are all empty stay."""

    def transform(self, frame: pl.LazyFrame, columns: Mapping[str, str]) -> pl.LazyFrame:
        key = _key(frame, columns)
        return frame.filter(key.is_null() | key.is_first_distinct())

    def stream(self, columns: Mapping[str, str]) -> Callable[[pl.DataFrame], pl.DataFrame]:
        seen: set[bytes] = set()

        def is_new(key: bytes | None) -> bool:
            if key is None:
                return True
            # A digest of 128 bits stands for a key of any length.
            count = len(seen)
            seen.add(hashlib.blake2b(key, digest_size=16).digest())
            return len(seen) > count

        def advance(batch: pl.DataFrame) -> pl.DataFrame:
            keys = batch.select(_key(batch.lazy(), columns).cast(pl.Binary)).to_series()
            return batch.filter(pl.Series(list(map(is_new, keys.to_list())), dtype=pl.Boolean))

        return advance


def _key(frame: pl.LazyFrame, columns: Mapping[str, str]) -> pl.Expr:
    texts = _texts(frame, columns)
    joined = pl.concat_str(pl.concat_str(text.str.len_bytes(), text, separator=":") for text in texts)
    return pl.when(~pl.all_horizontal(map(_is_empty, texts))).then(joined)
