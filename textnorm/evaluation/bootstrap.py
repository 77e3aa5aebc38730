"""Intervals and paired tests, by drawing sentences again."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
import polars as pl

from textnorm.evaluation.scoring import Array, Counts, percentage

SAMPLES = 1000
_AT_ONCE = 50


def resampled(systems: Sequence[Counts]) -> list[tuple[float, Array]]:
    """Each system's score, and its scores on the same seeded draws.

    Sentences with the same counts are alike to a draw, so only how often each kind is drawn is decided.
    That takes a million word pairs down to a few dozen kinds.
    """
    together = pl.DataFrame(np.hstack([system.rows for system in systems]).astype(np.int32), orient="row")
    kinds = together.group_by(pl.all()).len().sort(pl.all()).to_numpy().astype(np.float64)
    rows, weights = kinds[:, :-1], kinds[:, -1]
    rng = np.random.default_rng(0)
    draws = (rng.multinomial(len(together), weights / len(together), _AT_ONCE) for _ in range(SAMPLES // _AT_ONCE))
    sums = np.vstack([weights @ rows, *(drawn @ rows for drawn in draws)])
    scores = [system.score(part) for system, part in zip(systems, np.hsplit(sums, len(systems)), strict=True)]
    return [(float(each[0]), each[1:]) for each in scores]


def interval(scores: Array) -> tuple[float, float]:
    """The middle 95%."""
    defined = scores[~np.isnan(scores)]
    low, high = np.percentile(defined, [2.5, 97.5]) if len(defined) else (np.nan, np.nan)
    return float(low), float(high)


def p_value(differences: Array) -> float:
    """Two-sided: how often the draws fail to agree on which system is better."""
    defined = differences[~np.isnan(differences)]
    against = min(np.sum(defined <= 0), np.sum(defined >= 0))
    return min(1.0, 2 * (int(against) + 1) / (len(defined) + 1))


def figures(systems: Sequence[Counts]) -> dict[str, Any]:
    """`systems` are ours, the baseline, and any that it is compared with."""
    (value, drawn), (baseline, _), *others = resampled(systems)
    found = dict(zip(("value", "low", "high", "baseline"), (value, *interval(drawn), baseline), strict=True))
    for other, other_drawn in others:
        low, high = interval(drawn - other_drawn)
        p = np.nan if np.isnan(value - other) else p_value(drawn - other_drawn)
        found |= {"other": other, "difference": value - other, "difference_low": low, "difference_high": high, "p": p}
    return found


def score_table(metrics: Sequence[Mapping[str, Counts]]) -> pl.DataFrame:
    """Returns a row for each metric. `metrics` has the counts of each system, in the order of `figures`."""
    rows = []
    for name, ours in metrics[0].items():
        count, total = map(int, ours.rows.sum(axis=0)) if ours.score is percentage else (None, None)
        rows.append({"metric": name, **figures([each[name] for each in metrics]), "count": count, "total": total})
    return pl.DataFrame(rows).fill_nan(None)
