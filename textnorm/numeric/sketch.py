"""A column's distribution as values with weights: exact while they are few, and after that with a known error."""

from typing import NamedTuple

import numpy as np
import polars as pl
from numpy.typing import NDArray

from textnorm.numeric.columns import Floats


class Sketch(NamedTuple):
    """No value's rank is off by more than `error` rows."""

    values: Floats
    weights: NDArray[np.int64]
    error: int

    def tidied(self) -> "Sketch":
        """Sorted, with each value once."""
        if self.weights.max() == 1:
            values, weights = np.sort(self.values), self.weights
        else:
            order = np.argsort(self.values)
            values, weights = self.values[order], self.weights[order]
        firsts = np.flatnonzero(np.append(True, values[1:] != values[:-1]))
        return Sketch(values[firsts], np.add.reduceat(weights, firsts), self.error)

    def thinned(self, size: int, to_means: bool = False) -> "Sketch":
        """Neighbours hand their weight to their median, or to their mean, which keeps sums over them more exact.

        The runs are shorter in the tails, and both ends stay.
        """
        ranks = np.cumsum(self.weights)
        middles = (ranks - self.weights / 2) / ranks[-1]
        runs = np.floor(np.arccos(1 - 2 * middles) / np.pi * (size - 2))
        runs[0], runs[-1] = -1, size
        firsts = np.flatnonzero(np.append(True, runs[1:] != runs[:-1]))
        weights = np.add.reduceat(self.weights, firsts)
        ends = np.cumsum(weights)
        kept = np.searchsorted(ranks, ends - weights / 2)
        moved = np.maximum(ends - ranks[kept], ranks[kept] - self.weights[kept] - (ends - weights))
        values = np.add.reduceat(self.values * self.weights, firsts) / weights if to_means else self.values[kept]
        return Sketch(values, weights, self.error + int(moved.max()))


def _sorted_runs(values: Floats, firsts: NDArray[np.int64], lengths: NDArray[np.int64]) -> Floats:
    """Runs of one length are sorted together, as the rows of a matrix. Polars' list.sort is many times slower."""
    result, order = values.copy(), np.argsort(lengths, kind="stable")
    for runs in np.split(order, np.flatnonzero(np.diff(lengths[order])) + 1):
        places = firsts[runs, None] + np.arange(lengths[runs[0]])
        result[places] = np.sort(values[places], axis=1)
    return result


class SortedGroups:
    """The sketches of many groups, end to end, so that one search finds the quantiles of all of them."""

    def __init__(self, values: pl.Series, weights: pl.Series) -> None:
        """Takes a list of values and a list of weights for each group, none of them empty."""
        flat = weights.explode(empty_as_null=False).to_numpy()
        lengths = values.list.len().cast(pl.Int64).to_numpy()
        firsts = np.cumsum(lengths) - lengths
        unsorted = values.explode(empty_as_null=False).to_numpy()
        self._values = _sorted_runs(unsorted, firsts, lengths)
        if len(weighted := np.flatnonzero(np.maximum.reduceat(flat, firsts) > 1)):
            # Only a group that once outgrew the limit has weights, so these are few.
            flat = flat.copy()
            for group in weighted.tolist():
                own = slice(firsts[group], firsts[group] + lengths[group])
                flat[own] = flat[own][np.argsort(unsorted[own])]
        self._ranks = np.cumsum(flat)
        self.counts: NDArray[np.int64] = np.add.reduceat(flat, firsts)
        self._before = np.cumsum(self.counts) - self.counts
        # Up to the first weighted group, a row's rank is its place.
        self._plain = firsts[weighted[0]] if len(weighted) else len(flat)

    def quantiles(self, groups: NDArray[np.int64], shares: Floats | float) -> Floats:
        """Returns one for each of the `groups`, which come in order. Between two rows they are linear, as in NumPy."""
        last, before = self.counts[groups] - 1, self._before[groups]
        places = shares * last
        below = (places + 1e-9).astype(np.int64)
        low, high = self._at(before + below), self._at(before + np.minimum(below + 1, last))
        part = places - below
        return np.asarray(low + (high - low) * np.where(part > 1e-9, part, 0))

    def _at(self, rows: NDArray[np.int64]) -> Floats:
        beyond = rows >= self._plain
        rows[beyond] = np.searchsorted(self._ranks, rows[beyond], "right")
        return np.asarray(self._values[rows])
