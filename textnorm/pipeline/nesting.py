"""Lets a step use a path such as `messages[].content` as it does a column."""

from collections.abc import Iterable, Sequence
from functools import partial

import polars as pl

from textnorm.core.errors import unknown
from textnorm.io.tables.nested import ITEMS, Keys, keys_of, paths_in, type_at, values_at, with_values
from textnorm.numeric.columns import named


def with_paths(frame: pl.LazyFrame, names: Iterable[str]) -> pl.LazyFrame:
    """Returns the frame with a column for each of the names that is a path in it."""
    schema, columns = frame.collect_schema(), []
    for name in dict.fromkeys(names):
        root, *keys = keys_of(name, schema)
        if not keys or root not in schema:
            continue
        if (dtype := type_at(schema[root], tuple(keys))) is None:
            raise unknown("column", name, paths_in(root, schema[root]))
        values = named(root).map_batches(partial(values_at, keys=tuple(keys)), dtype, is_elementwise=True)
        columns.append(values.alias(name))
    return frame.with_columns(columns) if columns else frame


def holds(schema: pl.Schema, name: str) -> bool:
    root, *keys = keys_of(name, schema)
    return root in schema and type_at(schema[root], tuple(keys)) is not None


def without_paths(frame: pl.LazyFrame, before: pl.Schema, reads: Sequence[str], writes: Sequence[str]) -> pl.LazyFrame:
    """Puts what was written under a path into its record. `before` is the schema from before `with_paths`."""
    # A new name is a path only if it stands beside one that the step reads.
    parents = {keys_of(name, before)[:-1] for name in reads}
    for name in dict.fromkeys([*writes, *reads]):
        root, *keys = keys_of(name, before)
        if not keys or root not in before or (root, *keys[:-1]) not in parents:
            continue
        parent = type_at(before[root], tuple(keys[:-1]))
        while isinstance(parent, pl.List) and keys[-1] != ITEMS:
            parent = pl.Series(dtype=parent.inner).dtype
        if not isinstance(parent, pl.List if keys[-1] == ITEMS else pl.Struct):
            continue
        if name in writes:
            schema, put = frame.collect_schema(), partial(_put, tuple(keys))
            dtype = put([pl.Series(each, dtype=schema[each]) for each in (root, name)]).dtype
            frame = frame.with_columns(pl.map_batches([named(root), named(name)], put, dtype, is_elementwise=True))
        frame = frame.drop(pl.selectors.by_name(name, require_all=False))
    return frame


def _put(keys: Keys, given: Sequence[pl.Series]) -> pl.Series:
    return with_values(given[0], keys, given[1]).alias(given[0].name)
