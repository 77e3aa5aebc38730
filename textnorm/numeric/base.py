"""What the numeric stages share: their settings, and calls on frames and arrays."""

import copy
import math
from abc import abstractmethod
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, fields
from typing import Any, ClassVar, Self, TypeVar, cast

import numpy as np
import polars as pl

from textnorm.core.errors import InputError, SettingError, as_names, require_columns, unknown
from textnorm.core.stage import FittedStage, FrameStage
from textnorm.io.tables.base import BATCH_ROWS
from textnorm.io.tables.numbers import MIXED, combined_mark, sampled_marks
from textnorm.numeric.forecasts import on_forecasts
from textnorm.numeric.pandas_frames import from_pandas, is_pandas, through_polars

Data = TypeVar("Data")
Columns = str | Sequence[str] | Mapping[str, str] | None
_Transform = Callable[[pl.LazyFrame, Mapping[str, str]], pl.LazyFrame]
_ARRAY_COLUMN = "vectors"


@dataclass(frozen=True, kw_only=True, repr=False, eq=False)
class NumericStage(FrameStage):
    _takes_vectors: ClassVar[bool] = False

    @property
    def settings(self) -> dict[str, Any]:
        values = {field.name: getattr(self, field.name) for field in fields(self)}
        return {
            name: list(value) if isinstance(value, tuple) else value
            for name, value in values.items()
            if value is not None and value != ()
        }

    def transform(self, data: Data, columns: Columns = None) -> Data:
        """Takes a Polars or pandas frame or a NumPy array, and gives the same kind.

        `columns` names those to replace, or maps each to a new name. By default they are those that it was fitted
        on, or else all that suit it.
        """
        return self._applied(self._forward, data, columns, is_forward=True)

    def fit_transform(self, data: Data, columns: Columns = None) -> Data:
        """Fits on the data, if the stage needs that, and transforms it."""
        return self.transform(data, columns)

    def inverse_transform(
        self,
        data: Data,
        columns: Columns = None,
        *,
        like: str | None = None,
        history: Any = None,
        samples: str | None = None,
    ) -> Data:
        """Args:
        like: The transformed column that all of `columns` forecast. Each is restored in place, lists too.
        history: For a stage over time, the untransformed rows that the forecast continues.
        samples: A column that numbers the samples, where each has rows of its own.
        """
        if history is not None:
            return self.continuing(self._framed(history)).inverse_transform(data, columns, like=like, samples=samples)
        if like is None and samples is not None:
            raise SettingError("'samples' goes with 'like'. Name the column that was transformed.")
        if isinstance(columns, Mapping) and len(set(columns.values())) < len(columns):
            raise SettingError("several columns would be restored into one. List them, and name that one as 'like'.")
        if like is None:
            return self._applied(self._backward, data, columns, is_forward=False)

        def inverse(frame: pl.LazyFrame) -> pl.Series:
            return self.inverse_transform(frame, like).collect()[like]

        return cast(Data, on_forecasts(data, columns, like, inverse, samples))

    @abstractmethod
    def _forward(self, frame: pl.LazyFrame, columns: Mapping[str, str]) -> pl.LazyFrame: ...

    @abstractmethod
    def _backward(self, frame: pl.LazyFrame, columns: Mapping[str, str]) -> pl.LazyFrame: ...

    def _applied(self, function: _Transform, data: Data, columns: Columns, *, is_forward: bool) -> Data:
        if is_pandas(data):
            given = self._framed(data, columns).collect()
            return cast(
                Data,
                through_polars(
                    data, given, lambda frame: self._applied(function, frame, columns, is_forward=is_forward)
                ),
            )
        frame = self._framed(data)
        pairs = self._pairs(frame, columns) if not isinstance(data, np.ndarray) else self._array_pairs(frame)
        if columns is None and not is_forward:
            beside = {name for source in pairs for name in self.extra_columns(source)}
            pairs = {source: target for source, target in pairs.items() if source not in beside}
        require_columns([*pairs, *(self.key_columns if is_forward else ())], frame.collect_schema().names())
        extra = [name for target in pairs.values() for name in self.extra_columns(target)]
        for name in set(extra) & set(frame.collect_schema()) if is_forward else ():
            raise SettingError(f"the column {name!r} exists already, and would be lost. Rename it first.")
        result = function(frame, pairs)
        if isinstance(data, np.ndarray):
            chosen = result.select(pl.selectors.by_name(pairs.values())).collect()
            return cast(
                Data, chosen.to_series().to_numpy() if self._takes_vectors else chosen.to_numpy().reshape(data.shape)
            )
        return cast(Data, result if isinstance(data, pl.LazyFrame) else result.collect())

    def _framed(self, data: object, columns: Columns = None) -> pl.LazyFrame:
        """An array's last axis holds its columns."""
        if is_pandas(data):
            data = self._from_pandas(data, columns)
        if isinstance(data, pl.DataFrame | pl.LazyFrame):
            return data.lazy()
        if not isinstance(data, np.ndarray):
            raise TypeError(f"expected a Polars or pandas frame or a NumPy array, but got {type(data).__name__}.")
        if (
            data.dtype.kind not in "iuf"
            or not data.ndim
            or (self._takes_vectors and data.ndim != 2)
            or 0 in data.shape[1:]
        ):
            raise InputError(f"an array of {data.dtype} and shape {data.shape} does not fit. Give rows of numbers.")
        rows = np.ma.filled(data.astype(np.float32 if data.dtype == np.float32 else np.float64, copy=False), np.nan)
        if self._takes_vectors:
            return pl.Series(_ARRAY_COLUMN, np.ascontiguousarray(rows)).to_frame().lazy()
        table = rows.reshape(-1, data.shape[-1] if data.ndim > 1 else 1)
        return pl.LazyFrame({f"column_{number}": column for number, column in enumerate(table.T)})

    def _from_pandas(self, frame: Any, columns: Columns) -> pl.DataFrame:
        if columns is None:
            kinds = "O" if self._takes_vectors else "iuf"
            suited = [name for name, dtype in frame.dtypes.items() if dtype.kind in kinds]
            is_vector = {name: len(frame) and np.ndim(frame[name].iloc[0]) == 1 for name in suited}
            columns = [str(name) for name in suited if not self._takes_vectors or is_vector[name]]
        names = [columns] if isinstance(columns, str) else list(columns)
        beside = [extra for name in names for extra in self.extra_columns(name)]
        return from_pandas(frame, {*names, *beside, *self.key_columns, *getattr(self, "fit_columns", ())}.__contains__)

    def _pairs(self, frame: pl.LazyFrame, columns: Columns) -> dict[str, str]:
        if isinstance(columns, Mapping):
            return dict(columns)
        if columns is None:
            columns = [
                name
                for name, dtype in frame.collect_schema().items()
                if (dtype in (pl.Array, pl.List) if self._takes_vectors else dtype.is_numeric())
                and name not in self.key_columns
            ]
        if not columns:
            raise InputError(
                f"the frame has no column for {type(self).__name__}. Name one, if it holds numbers as text."
            )
        return {name: name for name in as_names(columns, "columns")}

    def _array_pairs(self, frame: pl.LazyFrame) -> dict[str, str]:
        return {name: name for name in frame.collect_schema()}

    def _set(self, name: str, value: object) -> None:
        object.__setattr__(self, name, value)


@dataclass(frozen=True, kw_only=True, repr=False, eq=False)
class ColumnStage(NumericStage):
    """Works on single numbers.

    Args:
        by: Columns whose values name a group or a series, each with statistics of its own.
        decimal: "." or ",", for numbers that were saved as text. By default it is found out.
    """

    by: str | Sequence[str] = ()
    decimal: str | None = None

    def __post_init__(self) -> None:
        self._set("by", as_names(self.by, "by"))
        require_choice("decimal", self.decimal or ".", (".", ","))
        self._set("decimal_mark", self.decimal or "")

    @property
    def key_columns(self) -> tuple[str, ...]:
        return tuple(self.by)


class Fitting(NumericStage, FittedStage):
    """Its statistics have a `column` that names the data's column."""

    @property
    def decimal_marks(self) -> dict[str, str]:
        """The decimal mark that each column of text showed in fitting."""
        return dict(vars(self).get("_decimal_marks", {}))

    def with_decimal_marks(self, marks: Mapping[str, str], *, keep: bool = False) -> Self:
        """Returns a copy that reads a number such as 1.500 by these marks. With `keep`, its earlier ones count too."""
        for mark in marks.values():
            require_choice("fitted_decimal", mark or ".", (".", ",", MIXED))
        earlier, marked = self.decimal_marks if keep else {}, copy.copy(self)
        both = {name: combined_mark([earlier.get(name, ""), marks.get(name, "")]) for name in earlier | dict(marks)}
        object.__setattr__(marked, "_decimal_marks", {name: mark for name, mark in both.items() if mark})
        return marked

    def fit(self, data: object, columns: str | Sequence[str] | None = None) -> Self:
        """A fitted copy, from one streaming pass."""
        frame = self._framed(data, columns) if not is_pandas(data) else super()._from_pandas(data, columns).lazy()
        return self._fitted(frame, list(super()._pairs(frame, columns)), keep=False)

    def fit_transform(self, data: Data, columns: Columns = None) -> Data:
        return self.fit(data, list(columns) if isinstance(columns, Mapping) else columns).transform(data, columns)

    def update(self, data: object) -> Self:
        """A copy that is fitted on the earlier data and on this."""
        if self.statistics is None:
            return self.fit(data)
        frame = self._framed(data)
        if isinstance(data, np.ndarray):
            frame = frame.rename(dict(zip(self._array_pairs(frame), self._columns, strict=True)))
        return self._fitted(frame, self._columns, keep=True)

    def _from_pandas(self, frame: Any, columns: Columns) -> pl.DataFrame:
        return super()._from_pandas(frame, self._columns if columns is None else columns)

    def _fitted(self, frame: pl.LazyFrame, columns: list[str], *, keep: bool) -> Self:
        require_columns(
            read := list(dict.fromkeys([*columns, *self.key_columns, *self.fit_columns])),
            frame.collect_schema().names(),
        )
        texts = frame.select(pl.selectors.by_name(columns) & pl.selectors.string())
        is_open = self.decimal_mark == "" and len(texts.collect_schema())
        stage = self.with_decimal_marks(sampled_marks(texts.head(BATCH_ROWS).collect()) if is_open else {}, keep=keep)
        batches = frame.select(pl.selectors.by_name(read)).collect_batches()
        return stage.fit_summaries((stage.summarize(batch, columns) for batch in batches if len(batch)), keep=keep)

    @property
    def _fit(self) -> pl.DataFrame:
        if (statistics := self.statistics) is None:
            raise SettingError(f"{type(self).__name__} is not fitted. Call fit, and use the stage that it returns.")
        return statistics

    @property
    def _columns(self) -> list[str]:
        return self._fit["column"].unique(maintain_order=True).to_list()

    def _pairs(self, frame: pl.LazyFrame, columns: Columns) -> dict[str, str]:
        return super()._pairs(frame, self._columns if columns is None else columns)

    def _array_pairs(self, frame: pl.LazyFrame) -> dict[str, str]:
        if len(names := frame.collect_schema().names()) != len(self._columns):
            raise InputError(
                f"the array has {len(names)} columns, and the fit {len(self._columns)}. Give the same ones."
            )
        return {name: name for name in names}

    def _applied(self, function: _Transform, data: Data, columns: Columns, *, is_forward: bool) -> Data:
        if is_pandas(data):
            return super()._applied(function, data, columns, is_forward=is_forward)
        known = self._columns

        def checked(frame: pl.LazyFrame, pairs: Mapping[str, str]) -> pl.LazyFrame:
            if isinstance(data, np.ndarray):
                # An array's columns are the fitted ones, in order.
                names = dict(zip(pairs, known, strict=True))
                result = function(frame.rename(names), dict(zip(known, known, strict=True)))
                return result.rename({new: old for old, new in names.items()})
            for name in pairs if is_forward else pairs.values():
                if name not in known:
                    error = unknown("column", name, known, "to this fit")
                    way = f" To undo it as {known[0]!r}, pass { ({name: known[0]})!r} as the columns."
                    raise error if is_forward else SettingError(f"{error}{way}")
            return function(frame, pairs)

        return super()._applied(checked, data, columns, is_forward=is_forward)


def require_choice(name: str, value: object, choices: Sequence[object]) -> None:
    if value not in choices:
        raise SettingError(f"'{name}' is {value!r}. Give one of {', '.join(map(repr, choices))}.")


def require_number(name: str, value: Any, low: float, high: float = math.inf, *, whole: bool = False) -> None:
    kinds = (int, np.integer) if whole else (int, float, np.number)
    if isinstance(value, bool) or not isinstance(value, kinds) or not low <= value <= high or value == math.inf:
        limits = f"of at least {low:g}" if high == math.inf else f"from {low:g} to {high:,.10g}"
        raise SettingError(f"'{name}' is {value!r}. Give a {'whole ' * whole}number {limits}.")


def as_interval(name: str, given: Any, low: float, high: float) -> tuple[float, float]:
    if not isinstance(given, list | tuple) or len(given) != 2:
        raise SettingError(f"'{name}' is {given!r}. Give two numbers, the lower first.")
    for end in given:
        require_number(name, end, low, high)
    if given[0] >= given[1]:
        raise SettingError(f"'{name}' is {given!r}. Give two numbers, the lower first.")
    return float(given[0]), float(given[1])
