"""Text stages that are not grammars."""

import importlib
from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

from textnorm.stage import TextStage

# What a grammar may name in `first` and `then`, and the module whose `step` function builds it
STEPS = {"repetition": "repetition"}


class Surroundings(NamedTuple):
    """What a step is told of the stage that it is a part of."""

    options: Mapping[str, str]
    shielded: Sequence[str]  # texts to leave alone


def build_step(name: str, settings: Mapping[str, Any], surroundings: Surroundings) -> TextStage:
    stage: TextStage = importlib.import_module(f"{__name__}.{STEPS[name]}").step(settings, surroundings)
    return stage
