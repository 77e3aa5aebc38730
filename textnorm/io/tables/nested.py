"""Paths into nested records, such as `meta.title` and `messages[].content`."""

import re
from collections.abc import Collection, Iterator
from typing import Any

import polars as pl

from textnorm.core.columns import lists
from textnorm.core.errors import InputError

ITEMS = "[]"
Keys = tuple[str, ...]
_PATH = re.compile(r"[^.\[\]]+(?:\[\]|\.[^.\[\]]+)+")


def keys_of(name: str, columns: Collection[str] = ()) -> Keys:
    """Returns the steps of a path. A name that is among the `columns` is never a path."""
    return tuple(re.findall(r"\[\]|[^.\[\]]+", name)) if name not in columns and _PATH.fullmatch(name) else (name,)


def type_at(dtype: Any, keys: Keys) -> pl.DataType | None:
    """Returns the type of the values under the keys, inside a list for each ITEMS, or None if there are none."""
    if not keys:
        return pl.Series(dtype=dtype).dtype
    if keys[0] == ITEMS:
        inner = type_at(dtype.inner, keys[1:]) if isinstance(dtype, pl.List) else None
        return None if inner is None else pl.List(inner)
    fields = dtype.to_schema() if isinstance(dtype, pl.Struct) else {}
    return type_at(fields[keys[0]], keys[1:]) if keys[0] in fields else None


def paths_in(name: str, dtype: Any) -> Iterator[str]:
    """Yields the path of each value in a column."""
    if isinstance(dtype, pl.Struct):
        for field in dtype.fields:
            yield from paths_in(f"{name}.{field.name}", field.dtype)
    elif isinstance(dtype, pl.List) and dtype.inner.is_nested():
        yield from paths_in(name + ITEMS, dtype.inner)
    else:
        yield name


def _items(column: pl.Series) -> pl.Series:
    return column.explode(empty_as_null=False, keep_nulls=False)


def values_at(column: pl.Series, keys: Keys) -> pl.Series:
    if not keys:
        return column
    if keys[0] == ITEMS:
        return lists(values_at(_items(column), keys[1:]), column.list.len())
    return values_at(column.struct.unnest()[keys[0]], keys[1:])


def with_values(column: pl.Series, keys: Keys, values: pl.Series) -> pl.Series:
    """Returns the column with these values under the keys. The last key may be a new one."""
    if not keys:
        return values
    if keys[0] == ITEMS:
        if not isinstance(values.dtype, pl.List) or values.list.len().ne_missing(column.list.len()).any():
            raise InputError(f"the results do not fit the lists of {column.name!r}. Write them to a new column.")
        return lists(with_values(_items(column), keys[1:], _items(values)), column.list.len())
    fields = column.struct.unnest()
    field = with_values(fields[keys[0]], keys[1:], values) if keys[1:] else values
    records = fields.with_columns(field.alias(keys[0])).to_struct()
    return pl.select(pl.when(column.is_not_null()).then(records)).to_series() if column.has_nulls() else records
