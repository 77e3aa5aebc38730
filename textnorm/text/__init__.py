"""Text stages that are not grammars."""

from collections.abc import Callable, Sequence

from textnorm.stage import TextStage
from textnorm.text.repetition import Repetition

# What a grammar may name in `then`. Each is built from the texts that it must leave alone.
STEPS: dict[str, Callable[[Sequence[str]], TextStage]] = {"repetition": Repetition}
