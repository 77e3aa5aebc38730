"""Scalers that go by quantiles."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from statistics import NormalDist
from typing import ClassVar, Literal

import nanoarrow as na
import numpy as np
import polars as pl

from textnorm.numeric.base import as_interval, require_choice, require_number
from textnorm.numeric.columns import group_key
from textnorm.numeric.grouped import SCRATCH, Affine, Parameter, Scaler, looked_up, or_one
from textnorm.numeric.sketch import Sketch, SortedGroups

_THINNING = 4
_LEAST_SHARE = 1e-7 - float(np.spacing(1))  # scikit-learn's, which keeps a normal score within 5.2
_FARTHEST = -NormalDist().inv_cdf(_LEAST_SHARE)


@dataclass(frozen=True, kw_only=True, repr=False, eq=False)
class Sketched(Scaler):
    """Quantiles are exact for a column and group with no more than `exact` distinct values."""

    exact: int = 200_000
    _thins_to_means: ClassVar[bool] = False

    def __post_init__(self) -> None:
        super().__post_init__()
        require_number("exact", self.exact, 100, whole=True)

    @property
    def rank_error(self) -> float:
        """The most by which a fitted quantile can be off, as a share of the rows. It is 0 if all are exact."""
        return float(self._fit.select((pl.col("error") / pl.col("count").clip(1)).max()).item())

    def _summaries(self, keys: pl.DataFrame, numbers: pl.DataFrame) -> pl.DataFrame:
        return pl.concat(self._summary(keys, column.name, column.alias(SCRATCH)) for column in numbers)

    def _summary(self, keys: pl.DataFrame, name: str, values: pl.Series) -> pl.DataFrame:
        # Polars has a fast way only for an aggregation as plain as this one.
        rows = pl.DataFrame([*keys, values])
        rows = rows if values.is_finite().all(ignore_nulls=False) else rows.filter(values.is_finite())
        groups = (
            rows.group_by(pl.exclude(SCRATCH), maintain_order=True).agg(SCRATCH)
            if self.by
            else rows.select(pl.col(SCRATCH).implode())
        )
        own = groups[SCRATCH]
        return groups.select(
            group=group_key(keys.schema, self.by),
            column=pl.lit(name),
            count=own.list.len().cast(pl.Int64),
            values=own,
            weights=_ones_like(own),
            error=pl.lit(0, pl.Int64),
        )

    def _overall(self, statistics: pl.DataFrame) -> pl.DataFrame:
        lists = pl.col("values", "weights").explode(empty_as_null=False).implode()
        group = pl.lit(None, pl.String).alias("group")
        return self._combined(statistics.select(group, pl.first("column"), pl.sum("count"), lists, pl.sum("error")))

    def _combined(self, parts: pl.DataFrame) -> pl.DataFrame:
        lists = pl.col("values", "weights").list.explode(empty_as_null=False, keep_nulls=False)
        joined = parts
        if any(part["group"].n_unique() < len(part) for part in parts.select("group", "column").partition_by("column")):
            joined = parts.group_by("group", "column", maintain_order=True).agg(
                pl.col("count").sum(), lists, pl.col("error").sum()
            )
        is_long = pl.col("values").list.len() > self.exact
        if not joined.select(is_long.any()).item():
            return joined
        joined = joined.with_row_index()
        long = joined.filter(is_long)
        sketches = [
            each.thinned(self.exact // _THINNING, self._thins_to_means) if len(each.values) > self.exact else each
            for each in _sketches(long)
        ]
        shortened = long.with_columns(
            values=pl.Series([pl.Series(each.values) for each in sketches], dtype=pl.List(pl.Float64)),
            weights=pl.Series([pl.Series(each.weights) for each in sketches], dtype=pl.List(pl.Int64)),
            error=pl.Series([each.error for each in sketches], dtype=pl.Int64),
        )
        return pl.concat([joined.filter(~is_long), shortened]).sort("index").drop("index")


def _ones_like(lists: pl.Series) -> pl.Series:
    offsets = np.append(0, np.cumsum(lists.list.len().to_numpy(), dtype=np.int64))
    ones = na.c_array(np.ones(offsets[-1], np.int64), na.int64())
    return pl.Series(na.c_array_from_buffers(na.large_list(na.int64()), len(lists), [None, offsets], children=[ones]))


def _sketches(statistics: pl.DataFrame) -> Iterator[Sketch]:
    for values, weights, error in zip(*statistics.select(Sketch._fields), strict=True):
        yield Sketch(values.to_numpy(), weights.to_numpy(), error).tidied()


@dataclass(frozen=True, kw_only=True, repr=False, eq=False)
class Robust(Sketched, Affine):
    """Subtracts the median and divides by the distance between two `quantiles`."""

    quantiles: Sequence[float] = (0.25, 0.75)

    def __post_init__(self) -> None:
        super().__post_init__()
        self._set("quantiles", as_interval("quantiles", self.quantiles, 0, 1))

    def _parameters(self, statistics: pl.DataFrame) -> pl.DataFrame:
        groups, each = SortedGroups(statistics["values"], statistics["weights"]), np.arange(len(statistics))
        center, low, high = (groups.quantiles(each, share) for share in (0.5, *self.quantiles))
        table = pl.DataFrame({"center": center, "scale": high - low})
        return table.with_columns(scale=or_one(pl.col("scale"), pl.col("center")))


@dataclass(frozen=True, kw_only=True, repr=False, eq=False)
class Clip(Sketched):
    """Moves each value beyond one of two `quantiles` to that quantile. The inverse changes nothing."""

    quantiles: Sequence[float] = (0.01, 0.99)

    def __post_init__(self) -> None:
        super().__post_init__()
        self._set("quantiles", as_interval("quantiles", self.quantiles, 0, 1))

    def _parameters(self, statistics: pl.DataFrame) -> pl.DataFrame:
        groups, each = SortedGroups(statistics["values"], statistics["weights"]), np.arange(len(statistics))
        low, high = (groups.quantiles(each, share) for share in self.quantiles)
        return pl.DataFrame({"low": low, "high": high})

    def _formula(
        self, frame: pl.LazyFrame, value: pl.Expr, parameter: Parameter, column: str, is_inverse: bool
    ) -> tuple[pl.LazyFrame, pl.Expr]:
        low, high = parameter("low"), parameter("high")
        return frame, value if is_inverse else pl.when(low.is_not_null()).then(value.clip(low, high))


@dataclass(frozen=True, kw_only=True, repr=False, eq=False)
class Quantile(Sketched):
    """A value's rank from 0 to 1, or with `output="normal"` its normal score, by lines between `points` knots."""

    output: Literal["uniform", "normal"] = "uniform"
    points: int = 1000

    def __post_init__(self) -> None:
        super().__post_init__()
        require_choice("output", self.output, ("uniform", "normal"))
        require_number("points", self.points, 2, 1_000_000, whole=True)

    def _parameters(self, statistics: pl.DataFrame) -> pl.DataFrame:
        """`start` and `last` place a group's knots among all of them. `ties` is the rank of a value that is a knot."""
        groups = SortedGroups(statistics["values"], statistics["weights"])
        last = groups.counts.clip(2, self.points) - 1
        start = np.cumsum(last + 1) - last - 1
        owners = np.repeat(np.arange(len(last)), last + 1)
        places, ends = np.arange(len(owners)) - start[owners], last[owners]
        knots = groups.quantiles(owners, places / ends)
        # Equal knots share the middle of their run. A run at either end has that end's rank.
        firsts = np.flatnonzero((places == 0) | np.append(True, knots[1:] != knots[:-1]))
        sizes = np.diff(firsts, append=len(knots))
        low, end = places[firsts], ends[firsts]
        ranks = np.where(low == 0, 0.0, np.where(low + sizes > end, 1.0, (low + (sizes - 1) / 2) / end))
        # The first row holds the knots of all the groups.
        flat = pl.DataFrame({"knots": knots, "ties": np.repeat(ranks, sizes)}).select(pl.all().implode())
        return pl.DataFrame([*(each.extend_constant(None, len(last) - 1) for each in flat)]).with_columns(
            start=pl.Series(start), last=pl.Series(last)
        )

    def _formula(
        self, frame: pl.LazyFrame, value: pl.Expr, parameter: Parameter, column: str, is_inverse: bool
    ) -> tuple[pl.LazyFrame, pl.Expr]:
        table, start, last = self._table(column), parameter("start"), parameter("last")
        knots, ties = (table[name][0] for name in ("knots", "ties"))
        names = [f"{SCRATCH}{name} {column}" for name in ("value", "place", "share")]
        x, place, share = map(pl.col, names)
        low, high = looked_up(knots, start + place), looked_up(knots, start + pl.min_horizontal(place + 1, last))
        if is_inverse:
            if self.output == "normal":
                value = (
                    pl.when(value.abs() >= _FARTHEST - 1e-6)
                    .then(value.sign() / 2 + 0.5)
                    .otherwise(_normal_share(value))
                )
            frame = frame.with_columns((value.clip(0, 1) * last).alias(names[0]))
            frame = frame.with_columns(x.fill_nan(0).floor().cast(pl.Int64).alias(names[1]))
            return frame, low + (high - low) * (x - place)
        frame = frame.with_columns(value.alias(names[0]), (start * 0).alias(names[1]))
        # A binary search for the last knot that is not above the value
        for bit in reversed(range(int(table["last"].to_numpy().max()).bit_length())):
            further = pl.min_horizontal(place + (1 << bit), last)
            frame = frame.with_columns(
                pl.when(looked_up(knots, start + further) <= x).then(further).otherwise(place).alias(names[1])
            )
        rank = (
            pl.when(x == low).then(looked_up(ties, start + place)).otherwise((place + (x - low) / (high - low)) / last)
        )
        frame = frame.with_columns(rank.clip(0, 1).alias(names[2]))
        return _normal_score(frame, names[2], names[0]) if self.output == "normal" else (frame, share)


def _normal_share(score: pl.Expr) -> pl.Expr:
    return (-score / math.sqrt(2)).erfc() / 2


def _normal_score(frame: pl.LazyFrame, name: str, spare: str) -> tuple[pl.LazyFrame, pl.Expr]:
    """Polars has no inverse of the normal distribution. Halley's method finds it from a rough start."""
    share, score = pl.col(name), pl.col(spare)
    tail = (0.5 - (share - 0.5).abs()).clip(_LEAST_SHARE)
    frame = frame.with_columns((-(-math.pi / 2 * (4 * tail * (1 - tail)).log()).abs().sqrt() * 0.97).alias(spare))
    for _ in range(4):
        step = (_normal_share(score) - tail) * math.sqrt(2 * math.pi) * (score * score / 2).exp()
        frame = frame.with_columns((score - step / (1 + score * step / 2)).alias(spare))
    return frame, score * (0.5 - share).sign()
