"""pandas frames. Only the columns that a stage may read go to Polars, and only those that it wrote come back."""

import sys
from collections.abc import Callable
from typing import Any

import polars as pl

from textnorm.core.errors import InputError, MissingExtraError

_ROW = "\1pandas row"
_PLAIN = ("string", "integer", "floating", "decimal", "categorical")


def is_pandas(data: object) -> bool:
    return "pandas" in sys.modules and isinstance(data, sys.modules["pandas"].DataFrame)


def from_pandas(frame: Any, is_read: Callable[[str], bool], *, by_type: bool = False) -> pl.DataFrame:
    """Named levels of the index are columns too. Any column that is not read stands as nulls, to keep its name.

    With `by_type`, all columns of numbers or of text are read too.
    """
    try:
        import pyarrow as pa
    except ImportError:
        raise MissingExtraError.of("a pandas frame", "pandas") from None
    from pandas.api.types import infer_dtype

    names = list(map(str, frame.columns))
    given = {name: frame.iloc[:, place] for place, name in enumerate(names)}
    given |= {
        str(n): frame.index.get_level_values(n) for n in frame.index.names if n is not None and str(n) not in given
    }
    columns = []
    for name, values in given.items():
        column = pl.repeat(None, len(frame), eager=True)
        if is_read(name) or (by_type and name in names and infer_dtype(values) in _PLAIN):
            if names.count(name) > 1:
                raise InputError(f"the frame has {names.count(name)} columns named {name!r}. Rename all but one.")
            try:
                column = pl.Series(pa.array(values, from_pandas=True))
            except (pa.ArrowException, OverflowError) as error:
                raise InputError(f"the column {name!r} cannot be read: {error}. Give its values one type.") from None
        columns.append(column.alias(name))
    return pl.DataFrame(columns)


def through_polars(frame: Any, given: pl.DataFrame, transform: Callable[[pl.DataFrame], pl.DataFrame]) -> Any:
    """Returns a copy of `frame` with what `transform` does to `given`, which is its form in Polars."""
    # As bytes, the number of the row is chosen by no type.
    numbered = given.with_columns(pl.int_range(len(given), eager=True).cast(pl.String).cast(pl.Binary).alias(_ROW))
    result = transform(numbered)
    if len(result) < len(given):
        rows = result[_ROW].cast(pl.String).cast(pl.Int64).to_numpy()
        frame, given = frame.iloc[rows], given[rows]
    frame, places = frame.copy(), {str(name): place for place, name in enumerate(frame.columns)}
    for column in result.drop(_ROW):
        name = column.name
        if name in given and column.equals(given[name], check_dtypes=True):
            continue
        values = _to_pandas(column, frame.dtypes.iloc[places[name]] if name in places else None, frame.index)
        if name in places:
            frame.isetitem(places[name], values)
        elif name in given:
            raise InputError(f"{name!r} is in the index, which stays as it is. Write the result to a new column.")
        else:
            frame[name] = values
    return frame


def _to_pandas(column: pl.Series, old: Any, index: Any) -> Any:
    """Text keeps the type that it had, and numbers keep their way of marking gaps."""
    import pandas as pd

    is_arrow = isinstance(old, pd.ArrowDtype)
    if column.dtype == pl.String and (
        old == "object" or isinstance(old, pd.StringDtype) or (is_arrow and old.kind == "U")
    ):
        return pd.Series(column.to_list(), index, old)
    if column.dtype.is_nested() and not is_arrow:
        return pd.Series(column.to_list(), index, object)
    values = column.to_pandas(use_pyarrow_extension_array=is_arrow)
    is_masked = getattr(old, "na_value", None) is pd.NA and not is_arrow and old.kind in "iufb"
    is_plain = column.dtype.is_integer() or column.dtype.is_float() or column.dtype == pl.Boolean
    if is_plain and not is_arrow and (is_masked or (column.has_nulls() and not column.dtype.is_float())):
        name = "boolean" if column.dtype == pl.Boolean else str(column.dtype)
        values = column.to_pandas(use_pyarrow_extension_array=True).astype(name)
    return values.set_axis(index)
