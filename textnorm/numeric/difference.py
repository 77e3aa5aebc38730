"""Each value less an earlier one of its series."""

from dataclasses import dataclass

import numpy as np
import polars as pl
from numpy.typing import NDArray

from textnorm.numeric.base import require_number
from textnorm.numeric.columns import Floats
from textnorm.numeric.forecasts import PATH
from textnorm.numeric.over_time import KEY, OverTime

_LONGEST_LAG = 1_000_000


class _Lagged:
    """Keeps the last `lag` values of each series in a ring, and answers as `Running` does."""

    def __init__(self, lag: int) -> None:
        self._lag, self._rings, self._counts = lag, np.empty((0, lag)), np.zeros(0, np.int64)

    def advance(self, series: NDArray[np.int64], ticks: Floats, values: Floats) -> Floats:
        if (missing := int(series.max(initial=-1)) + 1 - len(self._counts)) > 0:
            more = max(missing, len(self._counts))
            self._rings = np.vstack([self._rings, np.full((more, self._lag), np.nan)])
            self._counts = np.append(self._counts, np.zeros(more, np.int64))
        order = np.argsort(series, kind="stable")
        owners, own = series[order], values[order]
        distinct, firsts, sizes = np.unique(owners, return_index=True, return_counts=True)
        places = np.arange(len(own)) - np.repeat(firsts, sizes)
        slots = (self._counts[owners] + places) % self._lag
        earlier = np.empty(len(own))
        earlier[order] = np.where(places < self._lag, self._rings[owners, slots], np.roll(own, self._lag))
        is_last = places >= np.repeat(sizes, sizes) - self._lag
        self._rings[owners[is_last], slots[is_last]] = own[is_last]
        self._counts[distinct] += sizes
        with np.errstate(invalid="ignore"):
            return np.array([np.isfinite(earlier), earlier, np.ones(len(own)), values - earlier])


@dataclass(frozen=True, repr=False, eq=False)
class Difference(OverTime):
    """Subtracts the value `lag` rows earlier in the series. A lag of one season, such as 24 hours, is seasonal."""

    lag: int = 1

    @property
    def _least(self) -> int:
        return 1

    def _running(self) -> _Lagged:
        require_number("lag", self.lag, 1, _LONGEST_LAG, whole=True)
        return _Lagged(self.lag)

    def _continued(self, horizon: pl.DataFrame, history: pl.DataFrame, column: str) -> pl.Series:
        """Each step adds to the value one lag earlier, which is in the history or in the same forecast."""
        back = pl.int_range(pl.len(), 0, -1).over(KEY)
        last = (
            history.with_columns(phase=self.lag - back).filter(pl.col("phase") >= 0).select(KEY, "phase", base="value")
        )
        steps = horizon.with_columns(phase=pl.int_range(pl.len()).over(KEY, PATH) % self.lag)
        steps = steps.join(last, on=[KEY, "phase"], how="left", maintain_order="left")
        self._require_past(steps.filter(~pl.col("base").is_finite().fill_null(False)), column)
        # After a gap in the forecast, the level is unknown.
        has_gap = pl.col("value").is_null().cum_sum().over(KEY, PATH, "phase") > 0
        return steps.select(
            pl.when(~has_gap).then(pl.col("base") + pl.col("value").cum_sum().over(KEY, PATH, "phase"))
        ).to_series()
