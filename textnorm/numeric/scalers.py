"""Scalers that need only the count, mean, spread and ends of a column."""

from abc import abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass

import polars as pl

from textnorm.core.errors import InputError
from textnorm.numeric.base import as_interval, require_choice, require_number
from textnorm.numeric.columns import group_key
from textnorm.numeric.grouped import Affine, Parameter, or_one

_COUNT, _MEAN, _RESIDUE, _SQUARES, _MIN, _MAX = map(pl.col, ("count", "mean", "residue", "squares", "min", "max"))
_LARGEST = pl.max_horizontal(_MIN.abs(), _MAX.abs())


class _MomentScaler(Affine):
    """`squares` is the sum of squared deviations. `residue` is what rounding took from the mean.

    Without it, merging many small parts of a column such as 10000000.1 would lose most of the spread's digits.
    """

    def _summaries(self, keys: pl.DataFrame, numbers: pl.DataFrame) -> pl.DataFrame:
        columns = numbers.columns
        groups = keys.select(group=group_key(keys.schema, self.by)).get_columns() if self.by else []
        values = pl.DataFrame([*(each.alias(str(n)) for n, each in enumerate(numbers)), *groups])
        is_finite = values.select(pl.exclude("group").is_finite().all(ignore_nulls=False)).row(0)
        parts = []
        for number, name in enumerate(columns):
            value = pl.col(str(number))
            finite = value if is_finite[number] else value.filter(value.is_finite())
            fields = {"column": pl.lit(name), **self._aggregates(finite)}
            parts.append(pl.struct(each.alias(field) for field, each in fields.items()).alias(str(number)))
        wide = (
            values.group_by("group", maintain_order=True).agg(parts)
            if self.by
            else values.select(*parts, group=pl.lit(""))
        )
        names, *found = wide.select("group", pl.exclude("group"))
        return pl.concat([names] * len(found)).to_frame().hstack(pl.concat(found).struct.unnest())

    def _aggregates(self, finite: pl.Expr) -> dict[str, pl.Expr]:
        shifted = finite - finite.first()
        return {
            "count": finite.len().cast(pl.Int64),
            **_split(finite.first(), shifted.mean()),
            "squares": shifted.var(ddof=0) * finite.len(),
            "min": finite.min(),
            "max": finite.max(),
        }

    def _combined(self, parts: pl.DataFrame) -> pl.DataFrame:
        origin = _MEAN.drop_nulls().first()
        shifted = _MEAN - origin + _RESIDUE
        shift = (shifted * _COUNT).sum() / _COUNT.sum()
        squares = _SQUARES.sum() + (_COUNT * (shifted - shift) ** 2).sum()
        return parts.group_by("group", "column", maintain_order=True).agg(
            count=_COUNT.sum(), **_split(origin, shift), squares=squares, min=_MIN.min(), max=_MAX.max()
        )

    def _parameters(self, statistics: pl.DataFrame) -> pl.DataFrame:
        center, scale = self._center_and_scale()
        table = statistics.with_columns(center=center, scale=scale).select("center", "scale")
        if not table["scale"].is_finite().all() or not table["center"].is_finite().all():
            raise InputError(
                f"the numbers in {statistics['column'][0]!r} are too large to scale. If they mark gaps, make them null."
            )
        return table

    @abstractmethod
    def _center_and_scale(self) -> tuple[pl.Expr, pl.Expr]: ...


def _split(origin: pl.Expr, shift: pl.Expr) -> dict[str, pl.Expr]:
    return {"mean": origin + shift, "residue": shift - (origin + shift - origin)}


def _deviation(ddof: int) -> pl.Expr:
    return or_one((_SQUARES / (_COUNT - ddof).clip(1)).sqrt(), _MEAN)


@dataclass(frozen=True, kw_only=True, repr=False, eq=False)
class ZScore(_MomentScaler):
    """Subtracts the mean and divides by the standard deviation: over n, or with `ddof=1` over n - 1."""

    ddof: int = 0

    def __post_init__(self) -> None:
        super().__post_init__()
        require_choice("ddof", self.ddof, (0, 1))

    def _center_and_scale(self) -> tuple[pl.Expr, pl.Expr]:
        return _MEAN, _deviation(self.ddof)


@dataclass(frozen=True, kw_only=True, repr=False, eq=False)
class MinMax(_MomentScaler):
    """Maps the least and greatest values to the ends of `range`. With `clip`, new values stay inside it."""

    range: Sequence[float] = (0.0, 1.0)
    clip: bool = False

    def __post_init__(self) -> None:
        super().__post_init__()
        self._set("range", as_interval("range", self.range, -1e100, 1e100))
        require_choice("clip", self.clip, (False, True))

    def _center_and_scale(self) -> tuple[pl.Expr, pl.Expr]:
        return _MIN, or_one(_MAX - _MIN, _LARGEST)

    def _formula(
        self, frame: pl.LazyFrame, value: pl.Expr, parameter: Parameter, column: str, is_inverse: bool
    ) -> tuple[pl.LazyFrame, pl.Expr]:
        low, high = self.range
        return super()._formula(
            frame, (value - low) / (high - low) if is_inverse else value, parameter, column, is_inverse
        )

    def _finished(self, result: pl.Expr) -> pl.Expr:
        low, high = self.range
        stretched = result * (high - low) + low
        return stretched.clip(low, high) if self.clip else stretched


class MaxAbs(_MomentScaler):
    """Divides by the greatest absolute value, so that zeros and signs stay."""

    def _center_and_scale(self) -> tuple[pl.Expr, pl.Expr]:
        return pl.lit(0.0), or_one(_LARGEST, pl.lit(0.0))


class DecimalScaling(_MomentScaler):
    """Divides by the least power of ten that leaves every absolute value under 1."""

    def _center_and_scale(self) -> tuple[pl.Expr, pl.Expr]:
        nearest = pl.lit(10.0).pow(_LARGEST.log10().round())
        return pl.lit(0.0), pl.when(_LARGEST == 0).then(1.0).when(nearest > _LARGEST).then(nearest).otherwise(
            nearest * 10
        )


@dataclass(frozen=True, kw_only=True, repr=False, eq=False)
class Tokon(_MomentScaler):
    """TOKON (Yang 2025): a whole number under `levels`, with the mean in the middle and `spread` to a deviation."""

    levels: int = 1000
    spread: float = 100.0

    def __post_init__(self) -> None:
        super().__post_init__()
        require_number("levels", self.levels, 2, 1 << 31, whole=True)
        require_number("spread", self.spread, 1e-9)

    def _center_and_scale(self) -> tuple[pl.Expr, pl.Expr]:
        step = _deviation(0) / self.spread
        return _MEAN - step * (self.levels - 1) / 2, step

    def _finished(self, result: pl.Expr) -> pl.Expr:
        return result.fill_nan(None).clip(0, self.levels - 1).round()

    def _result_type(self, dtype: pl.DataType, is_inverse: bool) -> pl.DataType:
        return pl.Float64() if is_inverse else pl.Int32()
