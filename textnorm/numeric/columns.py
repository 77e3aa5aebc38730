"""Columns as numbers, as vectors and as the keys of groups."""

import warnings
from collections.abc import Mapping, Sequence
from functools import partial
from typing import Any

import numpy as np
import polars as pl
from numpy.typing import NDArray

from textnorm.core.errors import InputError
from textnorm.io.tables.base import BATCH_ROWS
from textnorm.io.tables.numbers import NumberReader

Floats = NDArray[np.float64]
NOISE = 4 * float(np.finfo(np.float64).eps)  # a spread under this share of the level is only rounding


def named(name: str) -> pl.Expr:
    """pl.col would take a name such as ^a$ or * for a pattern."""
    return pl.selectors.by_name(name).as_expr()


def number_reader(columns: Sequence[str], decimal: str | None, fitted: Mapping[str, str] | None = None) -> NumberReader:
    return NumberReader(dict.fromkeys(columns, decimal or ""), fitted or {})


def as_numbers(frame: pl.LazyFrame, columns: Sequence[str], reader: NumberReader) -> dict[str, pl.Expr]:
    """Each column as Float64."""
    schema = frame.collect_schema()
    for name in columns:
        if not (schema[name].is_numeric() or schema[name] in (pl.String, pl.Null)):
            raise InputError(f"the column {name!r} holds {schema[name]}, not numbers. Name another column, or cast it.")
    texts = [name for name in columns if schema[name] == pl.String]
    if texts:
        reader.observe(frame.select(map(named, texts)).head(BATCH_ROWS).collect())
    return {
        name: named(name).map_batches(partial(_parsed, reader, name), pl.Float64, is_elementwise=True)
        if name in texts
        else named(name).cast(pl.Float64)
        for name in columns
    }


def _parsed(reader: NumberReader, name: str, column: pl.Series) -> pl.Series:
    reader.observe(column.to_frame(name))
    return reader.parsed(column.alias(name))


def warn_of_empty_keys(batch: pl.DataFrame, by: Sequence[str]) -> None:
    for name in by:
        if batch[name].dtype in (pl.String, pl.Categorical) and batch[name].has_nulls() and (batch[name] == "").any():
            warnings.warn(f"in the column {name!r}, null and the empty text name one group.", stacklevel=2)


def float_type(dtype: Any) -> pl.DataType:
    """The work is done in Float64, and a Float32 column stays one."""
    return pl.Float32() if dtype == pl.Float32 else pl.Float64()


def group_key(schema: pl.Schema, by: Sequence[str]) -> pl.Expr:
    """As text, so that a group is the same one whether it came from Parquet, CSV or JSON."""

    def text(name: str) -> pl.Expr:
        if schema[name].is_nested() or schema[name] in (pl.Binary, pl.Object, pl.Duration):
            raise InputError(f"the column {name!r} holds {schema[name]}, which cannot name a group. Cast it to text.")
        key = named(name).cast(pl.String)
        return (key.str.strip_suffix(".0") if schema[name].is_float() else key).fill_null("")

    return pl.concat_str(map(text, by), separator="\x1f") if by else pl.lit("")


def require_vectors(dtype: Any, name: str) -> None:
    if not isinstance(dtype, pl.Array | pl.List) or not dtype.inner.is_numeric():
        raise InputError(
            f"the column {name!r} holds {dtype}, not vectors. Join the numbers into one column with pl.concat_arr."
        )


def matrix(column: pl.Series, width: int | None = None) -> Floats:
    """A row for each vector, with NaN for what is null."""
    require_vectors(column.dtype, column.name)
    if isinstance(column.dtype, pl.Array):
        widths = [column.dtype.size]
    else:
        widths = column.list.len().drop_nulls().unique(maintain_order=True).to_list()
    if len(widths := list(dict.fromkeys([width, *widths] if width else widths))) > 1:
        raise InputError(
            f"the column {column.name!r} holds a vector of {widths[1]} numbers, where {widths[0]} are due. "
            "Give them all one length."
        )
    if not widths or not widths[0]:
        return np.empty((len(column), 0))
    return np.asarray(column.cast(pl.Array(pl.Float64, widths[0])).to_numpy())


def vector_type(dtype: Any, width: int | None = None) -> pl.DataType:
    inner = float_type(dtype.inner)
    return pl.Array(inner, width or dtype.size) if isinstance(dtype, pl.Array) else pl.List(inner)


def as_vectors(rows: Floats, like: pl.Series) -> pl.Series:
    """Of the type of `like`, and null where it is."""
    dtype = vector_type(like.dtype, rows.shape[1])
    if not rows.size:
        return like.cast(pl.List(pl.Float64)).cast(dtype)
    vectors = pl.Series(like.name, np.ascontiguousarray(rows)).cast(dtype)
    return pl.select(pl.when(like.is_not_null()).then(vectors)).to_series() if like.has_nulls() else vectors


def statistics_of(column: str) -> tuple[str, str]:
    """The names of the columns that keep a row's own statistics."""
    return f"{column}_center", f"{column}_scale"
