"""Transforms that make a skewed column more symmetric: the logarithm, Box-Cox and Yeo-Johnson."""

import math
from collections.abc import Mapping
from dataclasses import dataclass
from functools import partial
from typing import ClassVar

import numpy as np
import polars as pl

from textnorm.core.errors import InputError
from textnorm.numeric.base import ColumnStage, require_number
from textnorm.numeric.columns import Floats, as_numbers, float_type, number_reader
from textnorm.numeric.grouped import SCRATCH, Parameter
from textnorm.numeric.quantiles import Sketched

_GOLDEN, _STEPS = (math.sqrt(5) - 1) / 2, 64
_LARGEST_POWER = 200.0
_LEAST_EXPONENT, _LARGEST_EXPONENT = -20.0, 300.0  # twice the largest still fits a float
_ROUND_TRIP = 1e-6


def _above(value: pl.Expr, least: float, column: str, remedy: str) -> pl.Expr:
    """The logarithm would give NaN, and the number would be lost."""
    return value.map_batches(partial(_checked, least, column, remedy), pl.Float64, is_elementwise=True)


def _checked(least: float, column: str, remedy: str, numbers: pl.Series) -> pl.Series:
    if len(wrong := numbers.filter(numbers <= least)):
        raise InputError(f"the column {column!r} holds {wrong[0]:g}, which is not above {least:g}. {remedy}.")
    return numbers


def _expm1(value: pl.Expr) -> pl.Expr:
    """Polars has none. Near 0, this form keeps the digits that exp(x) - 1 would lose."""
    half = (value / 2).tanh()
    return pl.when(value.abs() < 1).then(2 * half / (1 - half)).otherwise(value.exp() - 1)


@dataclass(frozen=True, kw_only=True, repr=False, eq=False)
class Log(ColumnStage):
    """The logarithm of x + `offset`. It needs no fitting."""

    offset: float = 0.0
    base: float = math.e

    def __post_init__(self) -> None:
        super().__post_init__()
        require_number("offset", self.offset, -1e100, 1e100)
        require_number("base", self.base, 1.001)

    def _forward(self, frame: pl.LazyFrame, columns: Mapping[str, str]) -> pl.LazyFrame:
        return self._mapped(frame, columns, is_inverse=False)

    def _backward(self, frame: pl.LazyFrame, columns: Mapping[str, str]) -> pl.LazyFrame:
        return self._mapped(frame, columns, is_inverse=True)

    def _mapped(self, frame: pl.LazyFrame, columns: Mapping[str, str], *, is_inverse: bool) -> pl.LazyFrame:
        schema, results = frame.collect_schema(), {}
        for source, value in as_numbers(frame, list(columns), number_reader(list(columns), self.decimal)).items():
            if is_inverse:
                value *= math.log(self.base)
                value = _expm1(value) if self.offset == 1 else value.exp() - self.offset
            else:
                value = _above(value, 0 - self.offset, source, "Give a larger offset, or use YeoJohnson")
                value = (value.log1p() if self.offset == 1 else (value + self.offset).log()) / math.log(self.base)
            results[columns[source]] = value.cast(float_type(schema[source]))
        return frame.with_columns(**results)


def _raised(logarithm: pl.Expr, power: pl.Expr) -> pl.Expr:
    return pl.when(power == 0).then(logarithm).otherwise(_expm1(power * logarithm) / power)


def _lowered(value: pl.Expr, power: pl.Expr) -> pl.Expr:
    """Returns the logarithm. A forecast beyond the transform's range gets the limit there, and not NaN."""
    return pl.when(power == 0).then(value).otherwise((power * value).clip(-1).log1p() / power)


@dataclass(frozen=True, kw_only=True, repr=False, eq=False)
class _Power(Sketched):
    """By default, `power` is the one under which a column or group is likeliest to be normal."""

    power: float | None = None
    _is_signed: ClassVar[bool]
    _thins_to_means = True

    def __post_init__(self) -> None:
        super().__post_init__()
        if self.power is not None:
            require_number("power", self.power, -_LARGEST_POWER, _LARGEST_POWER)

    @property
    def powers(self) -> pl.DataFrame:
        """The `power` of each `column` and `group`. With `by`, a null group stands for all of them together."""
        tables = (self._table(name).select(column=pl.lit(name), group="group", power="power") for name in self._columns)
        return pl.concat(tables)

    def _parameters(self, statistics: pl.DataFrame) -> pl.DataFrame:
        name, values = statistics["column"][0], statistics["values"].explode()
        if not self._is_signed:
            _checked(0, name, "Use YeoJohnson", values)
        owners = np.repeat(np.arange(len(statistics)), statistics["values"].list.len().to_numpy())
        if self.power is None:
            powers = _likeliest(values.to_numpy(), statistics["weights"].explode().to_numpy(), owners, self._is_signed)
        else:
            powers = np.full(len(statistics), float(self.power))
        # Far from 1, a strong power maps different numbers to one float.
        x, power = pl.lit(values), pl.lit(pl.Series(powers[owners]))
        error = (self._undone(self._applied_to(x, power), power) - x).abs() / (x.abs() + self._is_signed)
        if not pl.select((error <= _ROUND_TRIP).all()).item():
            raise InputError(
                f"a power transform would lose the digits of the column {name!r}. Scale it first, or change 'power'."
            )
        return pl.DataFrame({"power": powers})

    def _applied_to(self, value: pl.Expr, power: pl.Expr) -> pl.Expr:
        if not self._is_signed:
            return _raised(value.log(), power)
        return pl.when(value < 0).then(-_raised((-value).log1p(), 2 - power)).otherwise(_raised(value.log1p(), power))

    def _undone(self, value: pl.Expr, power: pl.Expr) -> pl.Expr:
        if not self._is_signed:
            return _lowered(value, power).exp()
        return pl.when(value < 0).then(-_expm1(_lowered(-value, 2 - power))).otherwise(_expm1(_lowered(value, power)))

    def _formula(
        self, frame: pl.LazyFrame, value: pl.Expr, parameter: Parameter, column: str, is_inverse: bool
    ) -> tuple[pl.LazyFrame, pl.Expr]:
        if is_inverse:
            return frame, self._undone(value, parameter("power"))
        if not self._is_signed:
            # As a column, it is checked once, however often the formula reads it.
            name = f"{SCRATCH}positive {column}"
            frame, value = frame.with_columns(_above(value, 0, column, "Use YeoJohnson").alias(name)), pl.col(name)
        return frame, self._applied_to(value, parameter("power"))


class BoxCox(_Power):
    """(x ** power - 1) / power, for numbers above 0."""

    _is_signed = False


class YeoJohnson(_Power):
    """Box-Cox of 1 + |x|, mirrored for negative numbers."""

    _is_signed = True


def _likeliest(values: Floats, weights: Floats, owners: np.ndarray, is_signed: bool) -> Floats:
    """The log-likelihood is concave, so a golden-section search finds the power of every group at once."""
    firsts = np.flatnonzero(np.append(True, owners[1:] != owners[:-1]))
    shares = weights / np.add.reduceat(weights, firsts)[owners]

    def mean(each: Floats) -> Floats:
        return np.asarray(np.add.reduceat(each * shares, firsts))

    signs = np.where(values < 0, -1.0, 1.0)
    logarithms = np.log1p(np.abs(values)) if is_signed else np.log(values)
    # Where all have one sign, their level can be taken out, which keeps the variance's digits.
    is_mixed = np.minimum.reduceat(signs, firsts) < np.maximum.reduceat(signs, firsts)
    levels, pull = np.where(is_mixed, 0, mean(logarithms)), np.where(is_mixed, mean(signs * logarithms), 0)
    gaps = logarithms - levels[owners]

    def badness(powers: Floats) -> Floats:
        own = np.where(signs < 0, 2 - powers[owners], powers[owners])
        raised = signs * np.where(own == 0, gaps, np.expm1(own * gaps) / np.where(own == 0, 1, own))
        return np.log(mean((raised - mean(raised)[owners]) ** 2)) - 2 * powers * pull

    is_flat = np.minimum.reduceat(values, firsts) == np.maximum.reduceat(values, firsts)
    with np.errstate(all="ignore"):
        high = np.minimum(_LARGEST_EXPONENT / np.maximum.reduceat(np.abs(gaps), firsts), _LARGEST_POWER)
        # The search stays where x ** power neither overflows nor vanishes beside the 1 that is taken from it.
        turned = np.where(signs < 0, 2.0, 0.0)
        ends = [turned + signs * each / logarithms for each in (_LEAST_EXPONENT, _LARGEST_EXPONENT)]
        is_bounded = logarithms != 0
        low = np.maximum(-high, np.maximum.reduceat(np.where(is_bounded, np.minimum(*ends), -np.inf), firsts))
        high = np.minimum(high, np.minimum.reduceat(np.where(is_bounded, np.maximum(*ends), np.inf), firsts))
        inner = low + _GOLDEN * (high - low)
        best = badness(inner)
        for _ in range(_STEPS):
            is_right = high - inner > inner - low
            probe = np.where(is_right, high - _GOLDEN * (high - inner), low + _GOLDEN * (inner - low))
            found = badness(probe)
            is_better = found < best
            edge = np.where(is_better, inner, probe)
            low, high = np.where(is_right == is_better, edge, low), np.where(is_right == is_better, high, edge)
            inner, best = np.where(is_better, probe, inner), np.where(is_better, found, best)
    return np.where(is_flat, 1.0, inner)
