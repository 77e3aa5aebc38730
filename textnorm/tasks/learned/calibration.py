"""Platt scaling, which turns a model's own probability into the share of such changes that are right."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from textnorm.tasks.text.confidence import logit, sigmoid

_ROUNDS = 25
_PRIOR = 2.0  # how firmly a few examples leave the probability as it is


class Calibration(NamedTuple):
    """`unseen` is added to the log odds for a word that the model has no record of."""

    slope: float = 1.0
    offset: float = 0.0
    unseen: float = 0.0

    def __call__(self, chance: float, is_unseen: bool) -> float:
        return sigmoid(self.slope * logit(chance) + self.offset + self.unseen * is_unseen)

    @classmethod
    def fit(cls, changes: Sequence[tuple[float, bool, bool]]) -> "Calibration":
        """Takes each held-out change's probability, whether its word was unseen, and whether it was right."""
        inputs = np.array([(logit(chance), 1, is_unseen) for chance, is_unseen, _ in changes]).reshape(-1, 3)
        right, start = np.array([each[2] for each in changes], float), np.array(cls())
        weights = np.zeros(3)  # Newton's method overshoots from anywhere else
        for _ in range(_ROUNDS):
            chances = (1 + np.tanh(inputs @ weights / 2)) / 2
            curvature = (inputs.T * chances * (1 - chances)) @ inputs + _PRIOR * np.eye(3)
            weights -= np.linalg.solve(curvature, inputs.T @ (chances - right) + _PRIOR * (weights - start))
        return cls(*(round(float(each), 4) for each in weights))
