"""Undoes a transform on forecasts: several columns for one that was transformed, or a list of samples in each row."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import Any

import numpy as np
import polars as pl

from textnorm.core.columns import lists
from textnorm.core.errors import as_names, require_columns
from textnorm.numeric.columns import group_key, named, vector_type
from textnorm.numeric.pandas_frames import from_pandas, is_pandas, through_polars

PATH = "\1path"  # tells apart the forecasts for one step of one series


def on_forecasts(
    data: Any, columns: Any, written: str, inverse: Callable[[pl.LazyFrame], pl.Series], samples: str | None
) -> Any:
    """Returns the data with each of `columns` restored in place. An array has its steps on the last axis.

    Args:
        written: The column that `inverse` reads.
        samples: A column that numbers the samples, where each has rows of its own.
    """
    if isinstance(data, np.ndarray):
        paths = pl.Series(written, np.atleast_2d(data).reshape(-1, np.atleast_1d(data).shape[-1]).T.astype(float))
        return _restored(paths.to_frame(), [written], written, inverse, None)[written].to_numpy().T.reshape(data.shape)
    names = as_names(written if columns is None else columns, "columns", required=True)
    restore = partial(_restored, columns=names, written=written, inverse=inverse, samples=samples)
    if is_pandas(data):
        return through_polars(data, from_pandas(data, lambda name: True), restore)
    if not isinstance(data, pl.DataFrame | pl.LazyFrame):
        raise TypeError(f"expected a Polars or pandas frame or a NumPy array, but got {type(data).__name__}.")
    return restore(data.collect()).lazy() if isinstance(data, pl.LazyFrame) else restore(data)


def _restored(
    frame: pl.DataFrame,
    columns: Sequence[str],
    written: str,
    inverse: Callable[[pl.LazyFrame], pl.Series],
    samples: str | None,
) -> pl.DataFrame:
    require_columns([*columns, *filter(None, [samples])], frame.columns)
    path = group_key(frame.schema, [samples] if samples else [])
    others = frame.with_columns(path.alias(PATH)).drop(pl.selectors.by_name(*columns, written, require_all=False))
    results = []
    for column in frame.select(map(named, columns)):
        if not isinstance(column.dtype, pl.List | pl.Array):
            results.append(inverse(others.with_columns(column.alias(written)).lazy()).alias(column.name))
            continue
        listed = column.cast(pl.List(pl.Float64))
        sizes = listed.list.len()
        rows = pl.select(row=pl.int_range(len(frame)), place=pl.int_ranges(sizes.fill_null(0)))
        rows = rows.explode("place", empty_as_null=False)
        values = listed.explode(empty_as_null=False, keep_nulls=False).alias(written)
        flat = others[rows["row"]].with_columns(values, pl.concat_str(PATH, rows["place"], separator="\x1f"))
        results.append(lists(inverse(flat.lazy()), sizes).cast(vector_type(column.dtype)).alias(column.name))
    return frame.with_columns(results)
