"""Steps in a row."""

import os
import sys
from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from functools import partial, reduce
from pathlib import Path
from typing import Any, Literal, TypeVar, cast

import polars as pl

from textnorm.errors import InputError, SettingError
from textnorm.io.tables import Reading
from textnorm.pipeline import storage
from textnorm.pipeline.columns import normalize_column
from textnorm.pipeline.step import Step, require_columns
from textnorm.stage import FittedStage, Stage, TextStage
from textnorm.summary import Summary

_Frame = TypeVar("_Frame")
Summarize = Callable[[pl.DataFrame], pl.DataFrame]
# Calls a function on every batch of some data, anywhere and in any order, and yields the results. It may merge
# some of them first, by the stage's own rule.
MapBatches = Callable[[Summarize, FittedStage], Iterable[pl.DataFrame]]


@dataclass(frozen=True, init=False)
class Pipeline(Stage):
    """Runs its steps in order. It takes a Polars DataFrame or LazyFrame, or a Ray Dataset, and gives the same kind.

    A pipeline among the steps stands for its own steps.
    """

    steps: tuple[Step, ...]

    def __init__(self, steps: Iterable["Step | Pipeline"]) -> None:
        flat = [each for step in steps for each in (step.steps if isinstance(step, Pipeline) else [step])]
        if not flat or not all(isinstance(step, Step) for step in flat):
            raise SettingError("a pipeline takes a list of one or more Step(stage, columns).")
        object.__setattr__(self, "steps", tuple(flat))

    @property
    def settings(self) -> dict[str, Any]:
        return storage.describe(self.steps)

    def fit(self, frame: Any) -> "Pipeline":
        """A new, fitted pipeline. Each stage that needs it takes one streaming pass over the data."""
        if _is_ray_dataset(frame):
            from textnorm.pipeline import on_ray

            return self._fitted(lambda summarize, _: on_ray.map_dataset(frame, self._gpus, summarize))
        return self._fitted(lambda summarize, _: map(summarize, filter(len, _lazy(frame).collect_batches())))

    def transform(self, frame: _Frame) -> _Frame:
        return cast(_Frame, self._run([step.transform for step in self.steps], frame))

    def inverse_transform(self, frame: _Frame) -> _Frame:
        """Undoes the steps, last first. It is an error if one of them cannot be undone."""
        return cast(_Frame, self._run([step.inverse_transform for step in reversed(self.steps)], frame))

    def run(
        self,
        inputs: str | os.PathLike[str] | Sequence[str | os.PathLike[str]],
        output: str | os.PathLike[str],
        *,
        engine: Literal["local", "ray"] = "local",
        address: str | None = None,
        on_error: Literal["stop", "reject"] = "stop",
        format: str | None = None,
        encoding: str | None = None,
        separator: str | None = None,
        sheet: str | None = None,
    ) -> Summary:
        """Transforms files, globs or folders, as `textnorm run` does."""
        from textnorm.pipeline.files import run_files

        patterns = [inputs] if isinstance(inputs, str | os.PathLike) else inputs
        reading = self._reading(format, encoding, separator, sheet)
        return run_files(
            self, list(map(str, patterns)), str(output), reading, on_error=on_error, engine=engine, address=address
        )

    def save(self, folder: str | os.PathLike[str]) -> None:
        """Writes the steps, their fitted statistics and your own grammars into a folder."""
        storage.save(self.steps, Path(folder))

    @classmethod
    def load(cls, path: str | os.PathLike[str], *, allow_code: bool = False) -> "Pipeline":
        """Reads a TOML file, or a folder from `save`. One that names Python functions needs `allow_code`."""
        return cls(storage.load(Path(path), allow_code))

    @property
    def _inputs(self) -> list[str]:
        """The columns that must be there at the start."""
        made: set[str] = set()
        needed = []
        for step in self.steps:
            needed += [name for name in step.reads if name not in made]
            made.update(step.into)
        return list(dict.fromkeys(needed))

    @property
    def _outputs(self) -> list[str]:
        return list(dict.fromkeys(name for step in self.steps for name in step.into))

    @property
    def _gpus(self) -> float:
        return max(step.stage.gpus for step in self.steps)

    def _reading(self, format: str | None, encoding: str | None, separator: str | None, sheet: str | None) -> Reading:
        likely = (step.stage._legacy_encoding for step in self.steps if isinstance(step.stage, TextStage))
        return Reading(format, encoding, separator, sheet, next(filter(None, likely), ""))

    def _run(self, functions: Sequence[Callable[[pl.LazyFrame], pl.LazyFrame]], frame: Any) -> Any:
        if _is_ray_dataset(frame):
            from textnorm.pipeline import on_ray

            return on_ray.transform_dataset(frame, self._gpus, partial(self._run, functions))
        result = reduce(lambda lazy, function: function(lazy), functions, _lazy(frame))
        return result if isinstance(frame, pl.LazyFrame) else result.collect()

    def _apply(self, batch: pl.DataFrame) -> tuple[pl.DataFrame, Summary]:
        """Transforms one batch, and counts what changed."""
        edits: Counter[str] = Counter()
        changed = pl.repeat(False, len(batch), eager=True)
        for step in self.steps:
            before = batch
            if isinstance(step.stage, TextStage):
                step.check(batch.columns)
                for source, target in step.pairs.items():
                    column, counts = normalize_column(step.stage, batch[source])
                    batch, edits = batch.with_columns(column.alias(target)), edits + counts
            else:
                batch = step.transform(batch.lazy()).collect()
            for source, target in step.pairs.items():
                changed |= _differs(before[source], batch[target])
        return batch, Summary(rows=len(batch), changed=int(changed.sum()), edits=edits)

    def _fitted(self, map_batches: MapBatches) -> "Pipeline":
        steps: list[Step] = []
        for step in self.steps:
            if isinstance(stage := step.stage, FittedStage):
                parts = iter(map_batches(partial(_summarize, tuple(steps), step, stage), stage))
                if (first := next(parts, None)) is None:
                    raise InputError(f"there are no rows to fit {type(stage).__name__} on. Check the input.")
                step = Step(stage.with_statistics(reduce(stage.merge, parts, first)), step.columns, step.into)
            steps.append(step)
        return Pipeline(steps)


def _summarize(earlier: Sequence[Step], step: Step, stage: FittedStage, batch: pl.DataFrame) -> pl.DataFrame:
    # Selecting first lets Polars leave out the earlier steps that this one does not depend on.
    lazy = reduce(lambda frame, each: each.transform(frame), earlier, batch.lazy())
    require_columns(step.reads, lazy.collect_schema().names())
    return stage.summarize(lazy.select(pl.selectors.by_name(list(dict.fromkeys(step.reads)))).collect(), step.columns)


def _differs(before: pl.Series, after: pl.Series) -> pl.Series:
    try:
        return before.cast(after.dtype, strict=False).ne_missing(after)
    except pl.exceptions.PolarsError:
        return before.is_not_null()


def _lazy(frame: object) -> pl.LazyFrame:
    if not isinstance(frame, pl.DataFrame | pl.LazyFrame):
        raise TypeError(
            f"expected a Polars frame or a Ray Dataset, but got {type(frame).__name__}. See pl.from_pandas."
        )
    return frame.lazy()


def _is_ray_dataset(frame: object) -> bool:
    return "ray.data" in sys.modules and isinstance(frame, sys.modules["ray.data"].Dataset)
