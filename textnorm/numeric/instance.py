"""Instance normalization: each window by its own statistics."""

import warnings
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, ClassVar, Literal, NamedTuple

import numpy as np
import polars as pl
from numpy.typing import ArrayLike

from textnorm.core.errors import InputError, SettingError, require_columns
from textnorm.numeric.base import Columns, Data, NumericStage, require_choice, require_number
from textnorm.numeric.columns import Floats, as_vectors, matrix, named, require_vectors, statistics_of, vector_type


class WindowStatistics(NamedTuple):
    """Each window's own, with a time axis of length 1. A flat window's `scale` is 0, so its forecast is its level."""

    center: Floats
    scale: Floats

    def normalize(self, values: ArrayLike) -> Floats:
        """Puts other values of the same windows, such as their targets, on this scale."""
        gaps = self._checked(values) - self.center
        return np.asarray(
            gaps / np.where((self.scale == 0) & np.isfinite(gaps), np.inf, np.where(self.scale == 0, 1, self.scale))
        )

    def restore(self, values: ArrayLike) -> Floats:
        """The inverse, for a forecast of any length."""
        given = self._checked(values)
        return np.asarray(given * np.where(np.isinf(given), 1, self.scale) + self.center)

    def _checked(self, values: ArrayLike) -> Floats:
        given = np.asarray(values, np.float64)
        if given.ndim != self.center.ndim or (given.shape[0], 1, *given.shape[2:]) != self.center.shape:
            raise InputError(
                f"the shape {given.shape} does not fit {self.center.shape}. Only time, axis 1, may differ."
            )
        return given


@dataclass(frozen=True, kw_only=True, repr=False, eq=False)
class InstanceNorm(NumericStage):
    """For arrays of (windows, time) or (windows, time, channels), and for columns with a window in each row.

    Args:
        fraction: The statistics come from this last share of the window, and from at least one value.
        center: "mean" or "median".
        scale: Whether to divide by the deviation, or only to centre.
        keep_statistics: On frames, add the columns NAME_center and NAME_scale, which the inverse needs.
    """

    fraction: float = 1.0
    center: Literal["mean", "median"] = "mean"
    scale: bool = True
    keep_statistics: bool = False
    _takes_vectors: ClassVar[bool] = True

    def __post_init__(self) -> None:
        require_number("fraction", self.fraction, 0, 1)
        require_choice("center", self.center, ("mean", "median"))
        for name in ("scale", "keep_statistics"):
            require_choice(name, getattr(self, name), (False, True))

    def normalize(self, windows: ArrayLike) -> tuple[Floats, WindowStatistics]:
        """The normalized windows, and the statistics that undo it."""
        given = np.asarray(windows, np.float64)
        if given.ndim not in (2, 3) or not given.shape[1]:
            raise InputError(
                f"windows of shape {given.shape} do not fit. Give (windows, time) or (windows, time, channels)."
            )
        last = max(int(self.fraction * given.shape[1] + 1e-9), 1)
        center, scale = self._statistics(given[:, -last:])
        if last < given.shape[1]:
            # Where the last part is empty or flat, the whole window stands in.
            whole = self._statistics(given)
            center, scale = np.where(np.isnan(center), whole.center, center), np.where(scale > 0, scale, whole.scale)
        statistics = WindowStatistics(center, scale if self.scale else np.ones_like(scale))
        return statistics.normalize(given), statistics

    def _statistics(self, windows: Floats) -> WindowStatistics:
        is_finite = np.isfinite(windows)
        origin = np.take_along_axis(windows, is_finite.argmax(axis=1)[:, None], axis=1)
        mean, median, deviation = (
            (np.mean, np.median, np.std) if is_finite.all() else (np.nanmean, np.nanmedian, np.nanstd)
        )
        with warnings.catch_warnings(action="ignore", category=RuntimeWarning):
            shifted = np.where(is_finite, windows - origin, np.nan)  # a flat window is then exactly 0
            middle: Any = median if self.center == "median" else mean
            return WindowStatistics(
                origin + middle(shifted, axis=1, keepdims=True), deviation(shifted, axis=1, keepdims=True)
            )

    def transform(self, data: Data, columns: Columns = None) -> Data:
        if isinstance(data, np.ndarray):
            return self.normalize(data)[0]  # type: ignore[return-value]
        return super().transform(data, columns)

    def extra_columns(self, target: str) -> tuple[str, ...]:
        return statistics_of(target) if self.keep_statistics else ()

    def _forward(self, frame: pl.LazyFrame, columns: Mapping[str, str]) -> pl.LazyFrame:
        schema, results = frame.collect_schema(), []
        for source, target in columns.items():
            require_vectors(schema[source], source)
            fields = {"windows": vector_type(schema[source]), "center": pl.Float64(), "scale": pl.Float64()}
            both = named(source).map_batches(self._of_column, pl.Struct(fields), is_elementwise=True)
            results += [
                both.struct[field].alias(name)
                for field, name in zip(fields, (target, *self.extra_columns(target)), strict=False)
            ]
        return frame.with_columns(results)

    def _of_column(self, column: pl.Series) -> pl.Series:
        rows = matrix(column)
        result, (center, scale) = self.normalize(rows if rows.shape[1] else np.full((len(rows), 1), np.nan))
        parts = {
            "windows": as_vectors(result[:, : rows.shape[1]], column),
            "center": center[:, 0],
            "scale": scale[:, 0],
        }
        return pl.DataFrame(parts).with_columns(pl.col("center", "scale").fill_nan(None)).to_struct()

    def _backward(self, frame: pl.LazyFrame, columns: Mapping[str, str]) -> pl.LazyFrame:
        if not self.keep_statistics:
            raise SettingError("InstanceNorm can be undone only with keep_statistics = true, or through normalize().")
        schema, results = frame.collect_schema(), {}
        for source, target in columns.items():
            require_columns(statistics_of(source), schema.names())
            require_vectors(schema[source], source)
            results[target] = pl.struct(map(named, (source, *statistics_of(source)))).map_batches(
                _restored, vector_type(schema[source]), is_elementwise=True
            )
        return frame.with_columns(**results)


def _restored(parts: pl.Series) -> pl.Series:
    column, center, scale = parts.struct.unnest()
    statistics = WindowStatistics(*(each.cast(pl.Float64).to_numpy()[:, None] for each in (center, scale)))
    return as_vectors(statistics.restore(matrix(column)), column)
