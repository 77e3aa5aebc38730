"""Z-scores by the past of each series. No row's result depends on a later row."""

import copy
from abc import abstractmethod
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, replace
from math import inf
from typing import Any, ClassVar, Self

import numpy as np
import polars as pl
from polars.io.plugins import register_io_source

from textnorm.core.errors import InputError, SettingError, require_columns
from textnorm.numeric import times
from textnorm.numeric._running import Running
from textnorm.numeric.base import ColumnStage, require_choice, require_number
from textnorm.numeric.columns import (
    Floats,
    as_numbers,
    float_type,
    group_key,
    number_reader,
    statistics_of,
    warn_of_empty_keys,
)
from textnorm.numeric.forecasts import PATH
from textnorm.numeric.grouped import or_one

KEY = "key"


@dataclass(frozen=True, kw_only=True, repr=False, eq=False)
class OverTime(ColumnStage):
    """Args:
    time: The column by which each series must go forward. Without it, the order of the rows is taken as time.
    time_format: For times that are text and not ISO 8601, such as "%d.%m.%Y %H:%M".
    sort: Take the rows in the order of time, which holds all of them in memory. They stay where they were.
    min_count: With fewer values to go by, the result is null.
    keep_statistics: Add the columns NAME_center and NAME_scale, which the inverse needs.
    """

    time: str | None = None
    time_format: str | None = None
    sort: bool = False
    min_count: int | None = None
    keep_statistics: bool = False
    _by_day: ClassVar[bool] = False

    def __post_init__(self) -> None:
        super().__post_init__()
        for name in ("sort", "keep_statistics"):
            require_choice(name, getattr(self, name), (False, True))
        if self.min_count is not None:
            require_number("min_count", self.min_count, 1, whole=True)
        self._set("needs_all_rows", self.sort)
        self._running()
        if not isinstance(self.time, str) and (self.time is not None or self.sort or self._needs_dates or self._by_day):
            raise SettingError(f"this {type(self).__name__} needs to know the time. Name its column as 'time'.")

    @property
    def key_columns(self) -> tuple[str, ...]:
        return (*self.by, self.time) if self.time else tuple(self.by)

    @property
    def _needs_dates(self) -> bool:
        return False

    @property
    def _least(self) -> int:
        return self.min_count or 1

    @abstractmethod
    def _running(self) -> Any:
        """Returns a new state for one column: a `Running`, or its like."""

    def extra_columns(self, target: str) -> tuple[str, ...]:
        return statistics_of(target) if self.keep_statistics else ()

    def stream(self, columns: Mapping[str, str]) -> Callable[[pl.DataFrame], pl.DataFrame]:
        clock, states = times.Clock(), {source: self._running() for source in columns}
        reader = number_reader(list(columns), self.decimal)

        def advance(batch: pl.DataFrame) -> pl.DataFrame:
            numbers = batch.select(as_numbers(batch.lazy(), list(columns), reader).values())
            warn_of_empty_keys(batch, self.by)
            series = clock.series(batch.with_columns(key=group_key(batch.schema, self.by))["key"])
            ticks, order = np.zeros(len(batch)), np.arange(len(batch))
            if self.time and len(batch):
                if not (clock.has_started or self.time_format or self.decimal):
                    times.refuse_short_dates(batch[self.time], 'give numbers decimal = "."')
                exact = times.ticks(batch[self.time], self.time_format, needs_dates=self._needs_dates)
                ticks = times.days(batch[self.time], self.time_format) if self._by_day else exact.real
                order = np.argsort(exact, kind="stable") if self.sort else order
                clock.advance(series[order], exact[order], batch[self.time].gather(order))
            results = []
            for source, target in columns.items():
                found = np.empty((4, len(batch)))
                found[:, order] = states[source].advance(series[order], ticks[order], numbers[source].to_numpy()[order])
                own = self._results(found, numbers[source], float_type(batch[source].dtype))
                results += [
                    each.alias(name) for each, name in zip(own, (target, *self.extra_columns(target)), strict=False)
                ]
            return batch.with_columns(results)

        return advance

    def _results(self, found: Floats, values: pl.Series, dtype: pl.DataType) -> list[pl.Series]:
        """The scaled values, their centers and their scales."""
        count, mean, spread, gap = (pl.lit(pl.Series(each)) for each in found)
        # A flat window that holds the row gives 0. After a flat day, a row is only shifted, as by a constant column.
        scale, value, enough = or_one(spread, mean), pl.lit(values), pl.when(count >= self._least)
        result = pl.when(value.is_finite()).then(enough.then(gap / scale)).otherwise(value).cast(dtype)
        # A row with too few values to go by is its own center, so that the inverse can restore it.
        center = enough.then(mean).otherwise(pl.when(value.is_finite()).then(value))
        return pl.select(result=result, center=center, scale=enough.then(scale)).get_columns()

    def _forward(self, frame: pl.LazyFrame, columns: Mapping[str, str]) -> pl.LazyFrame:
        schema = self.stream(columns)(frame.collect_schema().to_frame()).schema

        def source(wanted: list[str] | None, predicate: pl.Expr | None, *limits: object) -> Iterator[pl.DataFrame]:
            """Polars hands a filter down to its source, which has to apply it after the statistics are taken."""
            advance, remaining = self.stream(columns), limits[0] if isinstance(limits[0], int) else None
            for batch in [frame.collect()] if self.sort else frame.collect_batches():
                result = advance(batch if remaining is None or self.sort else batch.head(remaining))[:remaining]
                remaining = remaining and remaining - len(result)
                result = result if predicate is None else result.filter(predicate)
                yield result if wanted is None else result.select(pl.selectors.by_name(wanted))
                if remaining == 0:
                    return

        return register_io_source(source, schema=schema)

    def continuing(self, history: pl.LazyFrame) -> Self:
        continued = copy.copy(self)
        object.__setattr__(continued, "_history", history.collect())
        return continued

    def _in_order(self, frame: pl.DataFrame, column: str) -> pl.DataFrame:
        """Returns each row's series, path, number, tick and value, in the order of time."""
        require_columns([column, *self.by], frame.columns)
        value = as_numbers(frame.lazy(), [column], number_reader([column], self.decimal))[column]
        path = pl.col(PATH) if PATH in frame else pl.lit("").alias(PATH)
        rows = frame.select(path, group_key(frame.schema, self.by).alias(KEY), value=value).with_row_index("row")
        if self.time not in frame.columns:
            return rows.with_columns(tick=pl.lit(None, pl.Float64))
        ticks = times.ticks(frame[str(self.time)], self.time_format)
        return rows.with_columns(tick=ticks.real)[np.argsort(ticks, kind="stable")]

    def _require_past(self, lacking: pl.DataFrame, column: str) -> None:
        for key in lacking[KEY].head(1):
            series = f" for the series {key.replace(chr(0x1F), ', ')!r}" if self.by else ""
            raise InputError(f"the history of {column!r} is too short{series}, or ends in a gap. Give more of it.")

    def _continued(self, horizon: pl.DataFrame, history: pl.DataFrame, column: str) -> pl.Series:
        """The whole horizon has the statistics of its series' last row."""
        given: pl.DataFrame = vars(self)["_history"]
        kept = replace(self, keep_statistics=True).stream({column: "\1"})(given)
        center, scale = (kept[name].gather(history["row"]) for name in statistics_of("\1"))
        last = history.select(KEY, center=center, scale=scale).drop_nulls().unique(KEY, keep="last")
        steps = horizon.join(last, on=KEY, how="left", maintain_order="left")
        self._require_past(steps.filter(pl.col("scale").is_null()), column)
        return steps["value"] * steps["scale"] + steps["center"]

    def _after_history(self, frame: pl.DataFrame, source: str, target: str) -> pl.Series:
        horizon, history = self._in_order(frame, source), self._in_order(vars(self)["_history"], target)
        ends = horizon.join(history.group_by(KEY).agg(end=pl.max("tick")), on=KEY)
        if (ends["tick"] <= ends["end"]).any():
            raise InputError(f"the forecast starts before its history ends, by {self.time!r}. Cut the history there.")
        result = self._continued(horizon, history, target).gather(horizon["row"].arg_sort())
        return result.cast(float_type(frame[source].dtype)).alias(target)

    def _backward(self, frame: pl.LazyFrame, columns: Mapping[str, str]) -> pl.LazyFrame:
        if "_history" in vars(self):
            rows = frame.collect()
            return rows.with_columns(self._after_history(rows, *pair) for pair in columns.items()).lazy()
        if not self.keep_statistics:
            raise SettingError(f"{type(self).__name__} can be undone only with a history, or keep_statistics = true.")
        schema = frame.collect_schema()
        require_columns([name for source in columns for name in statistics_of(source)], schema.names())
        results = {}
        for source, target in columns.items():
            names = [source, *statistics_of(source)]
            value, center, scale = as_numbers(frame, names, number_reader(names, self.decimal)).values()
            restored = pl.when(value.is_finite()).then(value * scale + center).otherwise(value)
            restored = restored.fill_null(pl.when(scale.is_null()).then(center))
            results[target] = restored.cast(float_type(schema[source]))
        return frame.with_columns(**results)


@dataclass(frozen=True, repr=False, eq=False)
class Rolling(OverTime):
    """By the last `window` values, or by a length of time such as "6h". The row itself is among them.

    Until a window of values is full, the result is null, unless `min_count` is lower.
    """

    window: int | str

    @property
    def _needs_dates(self) -> bool:
        return isinstance(self.window, str)

    @property
    def _least(self) -> int:
        return self.min_count or (1 if isinstance(self.window, str) else self.window)

    def _running(self) -> Running:
        if isinstance(self.window, str):
            return Running(inf, times.duration("window", self.window), inf, False, False)
        require_number("window", self.window, max(self.min_count or 0, 2), whole=True)
        return Running(self.window, inf, inf, False, False)


class Expanding(OverTime):
    """By all values so far, as SimBa's running statistics do."""

    def _running(self) -> Running:
        return Running(inf, inf, inf, False, False)


@dataclass(frozen=True, repr=False, eq=False)
class Exponential(OverTime):
    """By all values so far, whose weights halve after `half_life` values, or after a length of time such as "6h"."""

    half_life: float | str

    @property
    def _needs_dates(self) -> bool:
        return isinstance(self.half_life, str)

    def _running(self) -> Running:
        if isinstance(self.half_life, str):
            return Running(inf, inf, times.duration("half_life", self.half_life), True, False)
        require_number("half_life", self.half_life, 0.01)
        return Running(inf, inf, self.half_life, False, False)


@dataclass(frozen=True, kw_only=True, repr=False, eq=False)
class PreviousDay(OverTime):
    """By the series' last `days` earlier days that have values, as in FI-2010. Its first day is null."""

    days: int = 1
    _by_day: ClassVar[bool] = True

    def _running(self) -> Running:
        require_number("days", self.days, 1, whole=True)
        return Running(self.days, inf, inf, False, True)
