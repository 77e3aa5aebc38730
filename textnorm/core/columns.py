"""Builds the Polars series that stages return. Plain text never imports this module."""

from typing import Any

import polars as pl

from textnorm.core.edits import Edit


def struct_of(record: type) -> pl.Struct:
    """Returns the Polars type for a named tuple of texts and whole numbers."""
    return pl.Struct({name: pl.Int64 if kind is int else pl.String for name, kind in record.__annotations__.items()})


EDITS = pl.List(struct_of(Edit))


def with_nulls(values: list[Any], like: pl.Series, dtype: pl.DataType) -> pl.Series:
    """Returns a series that is null where `like` is, and holds the values in its other rows."""
    remaining = iter(values)
    rows = [None if is_null else next(remaining) for is_null in like.is_null()] if like.has_nulls() else values
    return pl.Series(like.name, rows, dtype)


def lists(items: pl.Series, lengths: pl.Series) -> pl.Series:
    """Cuts a series into lists of the given lengths. A null length gives a null."""
    length = pl.col("length")
    frame = pl.DataFrame({"length": lengths})
    rows = frame.select(pl.int_range(pl.len()).repeat_by(length).explode(empty_as_null=False, keep_nulls=False))
    filled = pl.DataFrame({"row": rows.to_series(), "item": items}).group_by("row", maintain_order=True).agg("item")
    places = frame.select(pl.when(length > 0).then((length > 0).cum_sum()).when(length == 0).then(0))
    return items.clear().implode().append(filled["item"]).gather(places.to_series())
