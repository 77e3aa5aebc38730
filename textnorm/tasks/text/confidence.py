"""The chance that a change of spelling is right, and how much of it a change needs."""

import math
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from textnorm.core.errors import SettingError

OPTION = "confidence"
Change = tuple[int, int, str, str, float]  # a replacement, and the chance that it is right
_NEAREST = 1e-6


class Calibration(NamedTuple):
    """Platt scaling, which turns a model's own probability into the share of such changes that are right.

    `unseen` is added to the log odds for a word that the model has no record of.
    """

    slope: float = 1.0
    offset: float = 0.0
    unseen: float = 0.0

    def __call__(self, chance: float, is_unseen: bool) -> float:
        return sigmoid(self.slope * logit(chance) + self.offset + self.unseen * is_unseen)


def least_confidence(options: Mapping[str, str], default: float) -> float:
    try:
        least = float(options.get(OPTION, default))
    except ValueError:
        least = math.nan
    if not 0 <= least <= 1:
        raise SettingError(f"the option {OPTION} is {options[OPTION]!r}. Give a number from 0 to 1, such as 0.9.")
    return least


def logit(chance: float) -> float:
    chance = min(max(chance, _NEAREST), 1 - _NEAREST)
    return math.log(chance / (1 - chance))


def sigmoid(score: float) -> float:
    return (1 + math.tanh(score / 2)) / 2


def ages(chances: Sequence[float], usual: float) -> list[float]:
    """For each word of a line, compares how often its neighbours need a change with the `usual` rate of old text.

    `chances` has 0 for a word that stays. Returns log odds ratios, which are 0 for a word on its own.
    """
    total, weight = sum(chances) + 1, len(chances) - 1 + 1 / usual
    return [logit((total - chance) / weight) - logit(usual) for chance in chances]


def lowered(chance: float, age: float) -> float:
    """Among modern words, an odd one is more likely a name than an old spelling (Saerens et al. 2002)."""
    return sigmoid(logit(chance) + age) if age < 0 else chance
