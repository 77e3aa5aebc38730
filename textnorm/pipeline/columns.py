"""A text stage on one Polars column."""

from collections import Counter
from collections.abc import Callable, Sequence
from typing import Any

import polars as pl

from textnorm.core.columns import lists, struct_of
from textnorm.core.errors import InputError
from textnorm.core.stage import TextStage

_PIECE_BYTES = 2 << 20


def text_type(dtype: pl.DataType, column: str) -> pl.DataType:
    """The type of a column once it is normalized."""
    if isinstance(dtype, pl.List):
        return pl.List(text_type(pl.Series(dtype=dtype.inner).dtype, column))
    if isinstance(dtype, pl.Categorical | pl.Enum):
        return pl.Categorical()
    if dtype in (pl.String, pl.Null):
        return pl.String()
    raise InputError(f"the column {column!r} holds {dtype}, not text. Name another column, or cast it to String.")


def normalize_column(stage: TextStage, column: pl.Series) -> tuple[pl.Series, Counter[str]]:
    """The normalized column, and its edits by class."""
    by_class: Counter[str] = Counter()

    def normalized(texts: pl.Series) -> pl.Series:
        parts = []
        for piece in _pieces(texts):
            series, counts = stage.normalize_column(piece)
            by_class.update(counts)
            parts.append(series)
        return pl.concat(parts)

    return on_texts(normalized, column).cast(text_type(column.dtype, column.name)), by_class


def _pieces(texts: pl.Series) -> list[pl.Series]:
    """Keeps the decoder's buffers small. glibc holds on to a freed buffer for each of Polars' many threads."""
    count = int(texts.str.len_bytes().cast(pl.Int64).sum()) // _PIECE_BYTES + 1
    rows = len(texts) // count + 1
    return [texts[start : start + rows] for start in range(0, max(len(texts), 1), rows)]


def records_of_column(find: Callable[[str], Sequence[tuple[Any, ...]]], record: type, column: pl.Series) -> pl.Series:
    """For each text a list of structs. `record` is the named tuple of texts and numbers that `find` gives."""
    schema = struct_of(record).to_schema()

    def split(texts: pl.Series) -> pl.Series:
        rows = [None if text is None else find(text) for text in texts]
        flat = pl.DataFrame([each for row in rows for each in row or ()], schema, orient="row")
        return lists(flat.to_struct(), pl.Series([None if row is None else len(row) for row in rows], dtype=pl.Int64))

    return on_texts(split, column)


def on_texts(function: Callable[[pl.Series], pl.Series], column: pl.Series) -> pl.Series:
    """Calls `function` once, on all the texts of a column. Lists keep their shape."""
    if not isinstance(column.dtype, pl.List):
        text_type(column.dtype, column.name)
        return function(column.cast(pl.String)).alias(column.name)
    flat = on_texts(function, column.explode(empty_as_null=False, keep_nulls=False))
    return lists(flat, column.list.len()).alias(column.name)
