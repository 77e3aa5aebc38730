"""Finds how far to trust a model, from the changes that it made to held-out words."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np

from textnorm.tasks.learned.memory import Sentence
from textnorm.tasks.text.confidence import Calibration, logit
from textnorm.training.job import Job

_CONFIDENCE, _BAND = {"historical": 0.2, "lexical": 0.4}, 0.2
_OLD_ENOUGH = 0.7  # a line with this share of the corpus's rate of change counts as old
_ROUNDS = 25
_PRIOR = 2.0  # how firmly a few examples leave the probability as it is


class Trial(NamedTuple):
    """A change, with its probability. `gain` is 1 if it was right, -1 if the word was right before, and else 0."""

    chance: float
    is_unseen: bool
    gain: int


def caution(job: Job, sentences: Sequence[Sentence], trials: Sequence[Trial]) -> dict[str, Any]:
    """Returns the keys of model.toml that say when a model is sure enough."""
    calibration = calibration_of(trials)
    gains = [(calibration(chance, is_unseen), gain) for chance, is_unseen, gain in trials]

    def pays(least: float) -> bool:
        """Whether the changes do clearly more good than harm, and those that are only just sure enough no less."""
        made = [gain for chance, gain in gains if chance >= least and gain]
        barely = sum(gain for chance, gain in gains if least <= chance < least + _BAND)
        return not gains or (sum(made) > 2 * len(made) ** 0.5 and barely >= 0)

    # So that no model is worse than copying, the default rises until the changes pay.
    steps = (step / 20 for step in range(round(_CONFIDENCE.get(job.task, 0) * 20), 20))
    about: dict[str, Any] = {"calibration": list(calibration), "confidence": next(filter(pays, steps), 1.0)}
    if job.task == "historical":
        changed = [source != target for sentence in sentences for source, target in sentence]
        about["change_rate"] = round(_OLD_ENOUGH * (sum(changed) + 1) / (len(changed) + 2), 3)
    return about


def calibration_of(trials: Sequence[Trial]) -> Calibration:
    inputs = np.array([(logit(chance), 1, is_unseen) for chance, is_unseen, _ in trials]).reshape(-1, 3)
    right, start = np.array([each.gain > 0 for each in trials], float), np.array(Calibration())
    weights = np.zeros(3)  # Newton's method can overshoot from anywhere else
    for _ in range(_ROUNDS):
        chances = (1 + np.tanh(inputs @ weights / 2)) / 2
        curvature = (inputs.T * chances * (1 - chances)) @ inputs + _PRIOR * np.eye(3)
        weights -= np.linalg.solve(curvature, inputs.T @ (chances - right) + _PRIOR * (weights - start))
    return Calibration(*(round(float(each), 4) for each in weights))
