"""A user's own function as a stage."""

import importlib
from collections.abc import Callable, Mapping
from dataclasses import KW_ONLY, dataclass
from functools import reduce
from typing import Any

import polars as pl

from textnorm.core.errors import InputError, SettingError
from textnorm.core.stage import FrameStage, source_hash
from textnorm.pipeline.type_names import named_type


@dataclass(frozen=True)
class Function(FrameStage):
    """Calls a function on each value that is not null. It may be called from several threads at once.

    Args:
        function: A function, or its name as "module:name".
        returns: A Polars type or its name, or "string", "integer", "float" or "boolean". By default, it is
            the column's own type.
        batched: Call it on a Polars series of many rows, nulls too, for a series of the same length.
        inverse: The function that undoes it, for `inverse_transform`.
    """

    function: Callable[[Any], Any] | str
    _: KW_ONLY
    returns: Any = None
    batched: bool = False
    inverse: Callable[[Any], Any] | str | None = None

    def __post_init__(self) -> None:
        if self.returns is not None:
            dtype = named_type(self.returns)
            object.__setattr__(self, "returns", self.returns if isinstance(self.returns, str) else repr(dtype))
        for name in ("function", "inverse"):
            if isinstance(given := getattr(self, name), str):
                object.__setattr__(self, name, _imported(given))

    @property
    def settings(self) -> dict[str, Any]:
        names = {"function": _name(self.function), "inverse": self.inverse and _name(self.inverse)}
        return {
            key: value for key, value in (names | {"returns": self.returns, "batched": self.batched}).items() if value
        }

    def fingerprint(self) -> str:
        return source_hash(self.function)

    def transform(self, frame: pl.LazyFrame, columns: Mapping[str, str]) -> pl.LazyFrame:
        return self._mapped(self.function, named_type(self.returns) if self.returns else None, frame, columns)

    def inverse_transform(self, frame: pl.LazyFrame, columns: Mapping[str, str]) -> pl.LazyFrame:
        if self.inverse is None:
            raise SettingError("the function has no inverse. Give it one with inverse=.")
        return self._mapped(self.inverse, None, frame, columns)

    def _mapped(
        self, function: Any, dtype: pl.DataType | None, frame: pl.LazyFrame, columns: Mapping[str, str]
    ) -> pl.LazyFrame:
        label = getattr(function, "__qualname__", repr(function))
        schema = frame.collect_schema()

        def on(source: str) -> pl.Expr:
            wanted = dtype or schema[source]

            def call(column: pl.Series) -> pl.Series:
                try:
                    values = (
                        function(column)
                        if self.batched
                        else [v if v is None else function(v) for v in column.to_list()]
                    )
                    result = pl.Series(values, dtype=wanted)
                except Exception as error:
                    raise InputError(
                        f"{label} failed on the column {source!r}: {type(error).__name__}: {error}"
                    ) from error
                # Polars would quietly repeat a result of length one.
                if len(result) != len(column):
                    raise SettingError(f"{label} gave {len(result)} values for {len(column)} rows. Give one for each.")
                return result

            return pl.col(source).map_batches(call, return_dtype=wanted, is_elementwise=True)

        return frame.with_columns(on(source).alias(target) for source, target in columns.items())

    def __repr__(self) -> str:
        return f"Function({self.function!r})"


def _imported(name: str) -> Callable[[Any], Any]:
    module, _, path = name.partition(":")
    try:
        found: Any = reduce(getattr, path.split("."), importlib.import_module(module))
    except Exception as error:
        raise SettingError(f"cannot import {name!r}: {error}. Write it as module:name, and check PYTHONPATH.") from None
    if not callable(found):
        raise SettingError(f"{name!r} is not a function.")
    return found  # type: ignore[no-any-return]


def _name(function: Any) -> str:
    module = getattr(function, "__module__", None) or getattr(getattr(function, "__objclass__", None), "__module__", "")
    name = f"{module}:{getattr(function, '__qualname__', '<anonymous>')}"
    if module in ("", "__main__") or "<" in name or _imported(name) != function:
        raise SettingError(f"{function!r} cannot be saved. Define it at the top of a module that can be imported.")
    return name
