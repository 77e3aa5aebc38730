"""Steps in a row."""

import os
import sys
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from functools import partial, reduce
from pathlib import Path
from typing import Any, Literal, TypeVar, cast

import polars as pl

from textnorm.core.errors import SettingError, require_columns
from textnorm.core.stage import FittedStage, FrameStage, Stage, TextStage
from textnorm.core.summary import Summary
from textnorm.io.tables import ReadOptions
from textnorm.pipeline import storage
from textnorm.pipeline.step import Step

_Frame = TypeVar("_Frame")
Summarize = Callable[[pl.DataFrame], pl.DataFrame]
# Takes the data through some steps, calls a function on every batch, anywhere and in any order, and yields the
# results. It may merge some of them first, by the stage's own rule.
MapBatches = Callable[[Sequence[Step], Summarize, FittedStage], Iterable[pl.DataFrame]]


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
        return self._fitted(self._batches_of(frame))

    def update(self, frame: Any) -> "Pipeline":
        """A new pipeline that is fitted on the earlier data and on this."""
        return self._fitted(self._batches_of(frame), keep=True)

    def transform(self, frame: _Frame) -> _Frame:
        return cast(_Frame, self._run([step.transform for step in self.steps], frame))

    def inverse_transform(self, frame: _Frame, columns: str | Sequence[str] | None = None) -> _Frame:
        """Undoes the steps, last first, or only what they did to `columns`. One that cannot be undone is an error."""
        steps = list(reversed(self.steps))
        if columns is not None:
            require_columns(wanted := [columns] if isinstance(columns, str) else list(columns), self._outputs)
            steps, every = [], steps
            for step in every:
                if pairs := {source: target for source, target in step._pairs.items() if target in wanted}:
                    steps.append(Step(step.stage, list(pairs), list(pairs.values())))
                    wanted = [*(name for name in wanted if name not in pairs.values()), *pairs]
        return cast(_Frame, self._run([step.inverse_transform for step in steps], frame))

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
        """Writes the steps, their fitted statistics and your own grammars, models and vocabularies into a folder."""
        storage.save(self.steps, Path(folder))

    @classmethod
    def load(cls, path: str | os.PathLike[str], *, allow_code: bool = False) -> "Pipeline":
        """Reads a TOML file, or a folder from `save`. One that names Python functions needs `allow_code`."""
        return cls(storage.load(Path(path), allow_code))

    def _inputs(self, *, fitting: bool = False) -> list[str]:
        """The columns that must be there at the start."""
        made: set[str] = set()
        needed = []
        for step in self.steps:
            extra = step.stage._fit_columns if fitting and isinstance(step.stage, FittedStage) else ()
            needed += [name for name in (*step._reads, *extra) if name not in made]
            made.update(step._writes)
        return list(dict.fromkeys(needed))

    @property
    def _outputs(self) -> list[str]:
        return list(dict.fromkeys(name for step in self.steps for name in step._writes))

    @property
    def _numbers(self) -> dict[str, str]:
        """The input columns that are read as nothing but numbers, each with its decimal mark if that is known."""
        marks: dict[str, str | None] = {}
        made: set[str] = set()
        for step in self.steps:
            for name in set(step._reads) - made:
                mark = step.stage._decimal_mark if isinstance(step.stage, FrameStage) and name in step.columns else None
                marks[name] = mark if marks.get(name, mark) == mark else None
            made.update(step._writes)
        return {name: mark for name, mark in marks.items() if mark is not None}

    @property
    def _is_ordered(self) -> bool:
        return any(step._is_ordered for step in self.steps)

    def _refuse_ray(self) -> None:
        if self._is_ordered:
            raise SettingError("a step over time needs its rows in order, and Ray splits them. Run it locally.")

    @property
    def _gpus(self) -> float:
        return max(step.stage.gpus for step in self.steps)

    def _reading(
        self, format: str | None, encoding: str | None, separator: str | None, sheet: str | None
    ) -> ReadOptions:
        likely = (step.stage._legacy_encoding for step in self.steps if isinstance(step.stage, TextStage))
        return ReadOptions(format, encoding, separator, sheet, next(filter(None, likely), ""))

    def _run(self, functions: Sequence[Callable[[pl.LazyFrame], pl.LazyFrame]], frame: Any) -> Any:
        if _is_ray_dataset(frame):
            from textnorm.pipeline import on_ray

            self._refuse_ray()
            return on_ray.transform_dataset(frame, self._gpus, partial(self._run, functions))
        result = reduce(lambda lazy, function: function(lazy), functions, _lazy(frame))
        return result if isinstance(frame, pl.LazyFrame) else result.collect()

    def _batches_of(self, frame: Any) -> MapBatches:
        if _is_ray_dataset(frame):
            from textnorm.pipeline import on_ray

            self._refuse_ray()
            return lambda _, summarize, __: on_ray.map_dataset(frame, self._gpus, summarize)
        return lambda lead, summarize, _: map(summarize, filter(len, _through(lead, _lazy(frame)).collect_batches()))

    def _fitted(self, map_batches: MapBatches, *, keep: bool = False) -> "Pipeline":
        steps: list[Step] = []
        moved: set[str] = set()  # the columns that depend on a fit
        for step in self.steps:
            is_moved = not moved.isdisjoint(step._reads)
            if isinstance(stage := step.stage, FittedStage):
                if keep and is_moved and stage.statistics is not None:
                    raise SettingError(
                        "one fitted step reads another's output, which an update changes. Fit on all the data."
                    )
                lead = max((number for number, each in enumerate(steps, 1) if each._is_ordered), default=0)
                parts = map_batches(steps[:lead], partial(_summarize, tuple(steps[lead:]), step, stage), stage)
                step = Step(stage._fitted_on(parts, keep=keep), step.columns, step.into)
            if is_moved or isinstance(stage, FittedStage):
                moved.update(step._writes)
            steps.append(step)
        return Pipeline(steps)


def _through(steps: Sequence[Step], frame: pl.LazyFrame) -> pl.LazyFrame:
    return reduce(lambda lazy, step: step.transform(lazy), steps, frame)


def _summarize(earlier: Sequence[Step], step: Step, stage: FittedStage, batch: pl.DataFrame) -> pl.DataFrame:
    # Selecting first lets Polars leave out the earlier steps that this one does not depend on.
    lazy, read = _through(earlier, batch.lazy()), list(dict.fromkeys([*step._reads, *stage._fit_columns]))
    require_columns(read, lazy.collect_schema().names())
    return stage.summarize(lazy.select(pl.selectors.by_name(read)).collect(), step.columns)


def _lazy(frame: object) -> pl.LazyFrame:
    if not isinstance(frame, pl.DataFrame | pl.LazyFrame):
        raise TypeError(
            f"expected a Polars frame or a Ray Dataset, but got {type(frame).__name__}. See pl.from_pandas."
        )
    return frame.lazy()


def _is_ray_dataset(frame: object) -> bool:
    return "ray.data" in sys.modules and isinstance(frame, sys.modules["ray.data"].Dataset)
