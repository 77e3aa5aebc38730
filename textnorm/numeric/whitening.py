"""Whitening of vectors, from one weighted mean and covariance."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any, ClassVar, Literal, NamedTuple, Self

import numpy as np
import polars as pl

from textnorm.core.errors import InputError, SettingError
from textnorm.numeric.base import Fitting, require_choice, require_number
from textnorm.numeric.columns import (
    NOISE,
    Floats,
    as_numbers,
    as_vectors,
    matrix,
    named,
    number_reader,
    require_vectors,
    vector_type,
)

_MOST_DIMENSIONS = 16_384


class _Moments(NamedTuple):
    """`scatter` is the weighted sum of the outer products of deviations."""

    weight: float
    mean: Floats
    scatter: Floats

    @classmethod
    def of(cls, rows: Floats, weights: Floats) -> "_Moments":
        if not len(rows):
            return cls(0.0, np.empty(0), np.empty((0, 0)))
        shifted = rows - rows[0]  # so that rows which are all alike give exactly no scatter
        shift = weights @ shifted / weights.sum()
        scaled = (shifted - shift) * np.sqrt(weights)[:, None]
        return cls(float(weights.sum()), rows[0] + shift, scaled.T @ scaled)

    def merged(self, other: "_Moments") -> "_Moments":
        if not self.weight or not other.weight:
            return self if self.weight else other
        if len(self.mean) != len(other.mean):
            raise InputError(
                f"some vectors have {len(self.mean)} numbers and some {len(other.mean)}. Give them one length."
            )
        weight, gap = self.weight + other.weight, other.mean - self.mean
        between = np.outer(gap, gap) * (self.weight / weight * other.weight)
        return _Moments(weight, self.mean + gap * (other.weight / weight), self.scatter + other.scatter + between)


def _table(moments: Mapping[str, _Moments]) -> pl.DataFrame:
    lists = {
        name: [pl.Series(getattr(each, name).ravel()) for each in moments.values()] for name in ("mean", "scatter")
    }
    return pl.DataFrame({"column": list(moments), "weight": [each.weight for each in moments.values()], **lists})


def _from_table(table: pl.DataFrame) -> dict[str, _Moments]:
    return {
        column: _Moments(weight, mean.to_numpy(), scatter.to_numpy().reshape(len(mean), len(mean)))
        for column, weight, mean, scatter in zip(*table, strict=True)
    }


@dataclass(frozen=True, kw_only=True, repr=False, eq=False)
class Whiten(Fitting):
    """Centres vectors, and gives every dimension a variance of 1.

    Args:
        method: "zca" stays closest to the input, and "pca" sorts by variance. "phi-s" only rotates and scales, so
            it keeps the ratios of distances, and leaves the dimensions correlated.
        weights: A column that weighs each row in fitting. Word frequencies give Zipfian whitening.
        components: For "pca", how many dimensions to keep.
        floor: A direction with less than this share of the largest variance is given as 0.
    """

    method: Literal["zca", "pca", "phi-s"] = "zca"
    weights: str | None = None
    components: int | None = None
    floor: float = 1e-10
    _takes_vectors: ClassVar[bool] = True

    def __post_init__(self) -> None:
        self._set("fit_columns", (self.weights,) if self.weights else ())
        require_choice("method", self.method, ("zca", "pca", "phi-s"))
        require_number("floor", self.floor, 1e-15, 1)
        if self.components is not None:
            require_number("components", self.components, 1, whole=True)
            if self.method != "pca":
                raise SettingError("only PCA sorts its dimensions. Set method = \"pca\", or leave out 'components'.")

    def summarize(self, batch: pl.DataFrame, columns: Sequence[str]) -> pl.DataFrame:
        weights = np.ones(len(batch))
        if self.weights:
            weights = (
                batch.select(as_numbers(batch.lazy(), [self.weights], number_reader([self.weights], None)).values())
                .to_series()
                .to_numpy()
            )
            if (weights < 0).any() or np.isinf(weights).any():
                raise InputError(
                    f"the column {self.weights!r} holds a negative or infinite weight. Give counts or shares."
                )
        moments = {}
        for name in columns:
            if (rows := matrix(batch[name])).shape[1] > _MOST_DIMENSIONS:
                raise InputError(f"the vectors in {name!r} have over {_MOST_DIMENSIONS:,} numbers. Reduce them first.")
            usable = np.isfinite(rows).all(axis=1) & (weights > 0) & bool(rows.size)
            with np.errstate(over="ignore", invalid="ignore"):
                moments[name] = _Moments.of(rows[usable], weights[usable])
        return _table(moments)

    def merge(self, first: pl.DataFrame, second: pl.DataFrame) -> pl.DataFrame:
        others = _from_table(second)
        return _table({name: moments.merged(others[name]) for name, moments in _from_table(first).items()})

    def with_statistics(self, statistics: pl.DataFrame) -> Self:
        fitted = super().with_statistics(statistics)
        object.__setattr__(
            fitted, "_maps", {name: self._map(name, each) for name, each in _from_table(statistics).items()}
        )
        return fitted

    def _map(self, name: str, moments: _Moments) -> tuple[Floats, Floats, Floats]:
        """The mean, the matrix and its inverse."""
        if not moments.weight or not np.isfinite(moments.scatter).all():
            raise InputError(f"the column {name!r} has no finite vector to fit on, or a vast one. Check the input.")
        if (self.components or 0) > len(moments.mean):
            raise SettingError(f"the vectors in {name!r} have only {len(moments.mean)} numbers. Lower 'components'.")
        variances, axes = (each[..., ::-1] for each in np.linalg.eigh(moments.scatter / moments.weight))
        # With the signs fixed, two fits of the same data agree.
        axes = axes * np.sign(axes[np.abs(axes).argmax(axis=0), np.arange(len(axes))])
        is_real = variances > max(self.floor * variances[0], (NOISE * np.abs(moments.mean).max()) ** 2)
        if self.method == "phi-s":
            rotation = axes @ _equalizer(np.maximum(variances, 0)).T
            scale = np.sqrt(np.maximum(variances, 0).mean()) if is_real[0] else 1.0
            return moments.mean, rotation / scale, rotation.T * scale
        deviations = np.sqrt(np.where(is_real, variances, 1))
        forward, backward = (
            (axes * is_real / deviations)[:, : self.components],
            (axes * is_real * deviations).T[: self.components],
        )
        return (
            (moments.mean, forward @ axes.T, axes @ backward)
            if self.method == "zca"
            else (moments.mean, forward, backward)
        )

    def _forward(self, frame: pl.LazyFrame, columns: Mapping[str, str]) -> pl.LazyFrame:
        maps, schema = vars(self)["_maps"], frame.collect_schema()
        return frame.with_columns(
            _multiplied(source, schema[source], maps[source][1], maps[source][0], 0.0).alias(target)
            for source, target in columns.items()
        )

    def _backward(self, frame: pl.LazyFrame, columns: Mapping[str, str]) -> pl.LazyFrame:
        maps, schema = vars(self)["_maps"], frame.collect_schema()
        return frame.with_columns(
            _multiplied(source, schema[source], maps[target][2], 0.0, maps[target][0]).alias(target)
            for source, target in columns.items()
        )


def _multiplied(name: str, dtype: Any, factor: Floats, before: Floats | float, after: Floats | float) -> pl.Expr:
    require_vectors(dtype, name)

    def multiply(column: pl.Series) -> pl.Series:
        rows = matrix(column, len(factor))
        return as_vectors((np.where(np.isinf(rows), np.nan, rows) - before) @ factor + after, column)

    return named(name).map_batches(multiply, vector_type(dtype, factor.shape[1]), is_elementwise=True)


def _equalizer(variances: Floats) -> Floats:
    """A rotation of the principal axes after which all dimensions have the same variance.

    It is a Hadamard matrix for a power of two. Otherwise, each of a row of plane rotations brings one dimension to
    the mean variance, and hands the difference on to another.
    """
    size, rotation = len(variances), np.ones((1, 1))
    if size.bit_count() == 1:
        while len(rotation) < size:
            rotation = np.kron(rotation, [[1, 1], [1, -1]]) / np.sqrt(2)
        return rotation
    rotation, target, low, high = np.eye(size), variances.mean(), size - 1, 1
    carrier, carried = 0, variances[0]
    while high <= low:
        partner = low if carried > target else high
        low, high = (low - 1, high) if carried > target else (low, high + 1)
        gap = carried - variances[partner]
        kept = np.clip((target - variances[partner]) / gap, 0, 1) if gap else 1.0
        cosine, sine = np.sqrt(kept), np.sqrt(1 - kept)
        rotation[[carrier, partner]] = np.array([[cosine, sine], [-sine, cosine]]) @ rotation[[carrier, partner]]
        carrier, carried = partner, carried + variances[partner] - target
    return rotation
