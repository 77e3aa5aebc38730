"""Puts text and numbers into one chosen form."""

import importlib
from typing import TYPE_CHECKING, Any

from textnorm import _polars_hook
from textnorm.api import load, normalize
from textnorm.core.edits import Analysis, Candidates, Edit, Reading
from textnorm.core.errors import (
    GrammarError,
    InputError,
    MissingExtraError,
    OutputError,
    SettingError,
    TableError,
    TextnormError,
)
from textnorm.core.stage import FittedStage, FrameStage, LinkingStage, Stage, TextStage, TextStream
from textnorm.core.summary import Summary
from textnorm.core.timing import TimedWord
from textnorm.tasks.checking import faults

if TYPE_CHECKING:
    from textnorm.evaluation.evaluate import evaluate
    from textnorm.evaluation.result import Evaluation
    from textnorm.pipeline.function import Function
    from textnorm.pipeline.pipeline import Pipeline
    from textnorm.pipeline.step import Step
    from textnorm.tasks.genetics import Variant, variants
    from textnorm.tasks.learned.noise import add_noise
    from textnorm.tasks.text.syllables import Grapheme, graphemes
    from textnorm.tasks.values import values
    from textnorm.tasks.values.records import Value
    from textnorm.training.train import train

__version__ = "0.1.0"

__all__ = [
    "Analysis",
    "Candidates",
    "Edit",
    "Evaluation",
    "FittedStage",
    "FrameStage",
    "Function",
    "GrammarError",
    "Grapheme",
    "InputError",
    "LinkingStage",
    "MissingExtraError",
    "OutputError",
    "Pipeline",
    "Reading",
    "SettingError",
    "Stage",
    "Step",
    "Summary",
    "TableError",
    "TextStage",
    "TextStream",
    "TextnormError",
    "TimedWord",
    "Value",
    "Variant",
    "add_noise",
    "evaluate",
    "faults",
    "graphemes",
    "load",
    "normalize",
    "train",
    "values",
    "variants",
]

# These import large libraries. Polars alone would double the command's start-up time.
_ON_DEMAND = {
    "Evaluation": "evaluation.result",
    "evaluate": "evaluation.evaluate",
    "Function": "pipeline.function",
    "Grapheme": "tasks.text.syllables",
    "graphemes": "tasks.text.syllables",
    "add_noise": "tasks.learned.noise",
    "Variant": "tasks.genetics",
    "variants": "tasks.genetics",
    "Value": "tasks.values.records",
    "values": "tasks.values",
    "train": "training.train",
    "Pipeline": "pipeline.pipeline",
    "Step": "pipeline.step",
}


def __getattr__(name: str) -> Any:
    if name not in _ON_DEMAND:
        raise AttributeError(f"module 'textnorm' has no attribute {name!r}")
    return getattr(importlib.import_module(f"textnorm.{_ON_DEMAND[name]}"), name)


_polars_hook.install()
