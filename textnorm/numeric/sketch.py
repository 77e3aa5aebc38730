"""A column's distribution as values with weights: exact while they are few, and after that with a known error."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from textnorm.numeric.columns import Floats


class Sketch(NamedTuple):
    """No value's rank is off by more than `error` rows."""

    values: Floats
    weights: NDArray[np.int64]
    error: int

    def tidied(self) -> "Sketch":
        """Sorted, with each value once."""
        order = np.argsort(self.values, kind="stable")
        values = self.values[order]
        firsts = np.flatnonzero(np.append(True, values[1:] != values[:-1]))
        return Sketch(values[firsts], np.add.reduceat(self.weights[order], firsts), self.error)

    def thinned(self, size: int) -> "Sketch":
        """Neighbours hand their weight to their median. The runs are shorter in the tails, and both ends stay."""
        ranks = np.cumsum(self.weights)
        middles = (ranks - self.weights / 2) / ranks[-1]
        runs = np.floor(np.arccos(1 - 2 * middles) / np.pi * (size - 2))
        runs[0], runs[-1] = -1, size
        firsts = np.flatnonzero(np.append(True, runs[1:] != runs[:-1]))
        weights = np.add.reduceat(self.weights, firsts)
        ends = np.cumsum(weights)
        kept = np.searchsorted(ranks, ends - weights / 2)
        moved = np.maximum(ends - ranks[kept], ranks[kept] - self.weights[kept] - (ends - weights))
        return Sketch(self.values[kept], weights, self.error + int(moved.max()))

    def quantiles(self, shares: Floats) -> Floats:
        """Of a tidied sketch. Between two rows they are linear, as in NumPy."""
        ranks = np.cumsum(self.weights)
        places = shares * (ranks[-1] - 1)
        below = np.floor(places + 1e-9)
        low, high = (self.values[np.searchsorted(ranks, np.minimum(below + n, ranks[-1] - 1), "right")] for n in (0, 1))
        part = places - below
        return np.asarray(low + (high - low) * np.where(part > 1e-9, part, 0))
