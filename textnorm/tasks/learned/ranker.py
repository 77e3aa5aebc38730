"""A small network that weighs the evidence for each of several candidates."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import polars as pl
from numpy.typing import NDArray

Array = NDArray[np.float32]
_HIDDEN = 48
_MEMBERS = 3  # networks whose scores are averaged, since one alone varies with its seed
_GROUPS_PER_STEP = 128
_RATE, _DECAY, _DROPOUT = 4e-3, 0.3, 0.15
_EPOCHS, _LEAST_STEPS, _MOST_STEPS = 12, 600, 2500


class Ranker(NamedTuple):
    """One hidden layer. The last row of `inner` is its bias."""

    inner: Array
    outer: Array

    def scores(self, evidence: Array) -> Array:
        return np.asarray(np.maximum(evidence @ self.inner[:-1] + self.inner[-1], 0) @ self.outer)

    def table(self) -> pl.DataFrame:
        return pl.DataFrame({"inner": self.inner.T, "outer": self.outer})

    @classmethod
    def from_table(cls, table: pl.DataFrame) -> "Ranker":
        return cls(table["inner"].to_numpy().T, table["outer"].to_numpy())

    @classmethod
    def fit(cls, groups: Sequence[Array], right: Sequence[Array], seed: int, members: int = _MEMBERS) -> "Ranker":
        """`right` gives, for each candidate of each group, how often it was the answer."""
        evidence, counts = np.concatenate(groups), np.concatenate(right)
        sizes, rng = np.array(list(map(len, groups))), np.random.default_rng(seed)
        mean, spread = evidence.mean(axis=0), evidence.std(axis=0) + 0.1
        scaled = np.column_stack([(evidence - mean) / spread, np.ones(len(evidence), np.float32)])
        trained = [_trained(scaled, counts, sizes, rng) for _ in range(members)]
        inner = np.hstack([member.inner for member in trained])
        inner[:-1] /= spread[:, None]
        inner[-1] -= mean @ inner[:-1]
        return cls(inner, np.concatenate([member.outer for member in trained]) / np.float32(members))


def log_softmax(scores: Array) -> Array:
    shifted = scores - scores.max()
    return np.asarray(shifted - np.log(np.exp(shifted).sum()))


def _trained(evidence: Array, counts: Array, sizes: NDArray[np.int64], rng: np.random.Generator) -> Ranker:
    """AdamW on the cross-entropy within each group. A group is drawn as often as it occurred."""
    starts, width = np.cumsum(sizes) - sizes, evidence.shape[1]
    totals = np.add.reduceat(counts, starts)
    weights = [
        (rng.normal(size=shape) * shape[0] ** -0.5).astype(np.float32) for shape in ((width, _HIDDEN), (_HIDDEN,))
    ]
    moments = [(np.zeros_like(each), np.zeros_like(each)) for each in weights]
    steps = int(np.clip(_EPOCHS * len(sizes) // _GROUPS_PER_STEP, _LEAST_STEPS, _MOST_STEPS))
    chances = np.sqrt(totals, dtype=np.float64)
    for step, chosen in enumerate(rng.choice(len(sizes), (steps, _GROUPS_PER_STEP), p=chances / chances.sum()), 1):
        lengths = sizes[chosen]
        firsts = np.cumsum(lengths) - lengths
        rows = np.repeat(starts[chosen] - firsts, lengths) + np.arange(lengths.sum())
        # A piece of evidence is hidden from all of a group's candidates at once, so that they stay comparable.
        shown = (rng.random((len(chosen), width), np.float32) >= _DROPOUT) / np.float32(1 - _DROPOUT)
        shown[:, -1] = 1
        inputs = evidence[rows] * np.repeat(shown, lengths, 0)
        hidden = np.maximum(inputs @ weights[0], 0)
        scores = hidden @ weights[1]
        odds = np.exp(scores - np.repeat(np.maximum.reduceat(scores, firsts), lengths))
        error = odds / np.repeat(np.add.reduceat(odds, firsts), lengths) - counts[rows] / np.repeat(
            totals[chosen], lengths
        )
        gradients = inputs.T @ (np.outer(error, weights[1]) * (hidden > 0)), error @ hidden
        rate = _RATE * min(1, 2 - 2 * step / steps)
        for weight, gradient, (first, second) in zip(weights, gradients, moments, strict=True):
            first += 0.1 * (gradient - first)
            second += 0.01 * (gradient**2 - second)
            weight -= rate * (first / (np.sqrt(second / (1 - 0.99**step)) + 1e-6) + _DECAY * weight)
    return Ranker(*weights)
