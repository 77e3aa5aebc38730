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
from textnorm.core.stage import Stage
from textnorm.core.summary import Summary
from textnorm.io.tables import ReadOptions
from textnorm.pipeline import storage
from textnorm.pipeline.engine import Engine
from textnorm.pipeline.files import run_files
from textnorm.pipeline.fitting import MapBatches, fit_steps
from textnorm.pipeline.step import Step, output_columns, ray_gpus, transformed
from textnorm.pipeline.table_job import TableJob

_Frame = TypeVar("_Frame")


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

    def fingerprint(self) -> str:
        return "".join(step.stage.fingerprint() for step in self.steps)

    def fit(self, frame: Any) -> "Pipeline":
        """A new, fitted pipeline. Each stage that needs it takes one streaming pass over the data."""
        return Pipeline(fit_steps(self.steps, self._batches_of(frame)))

    def update(self, frame: Any) -> "Pipeline":
        """A new pipeline that is fitted on the earlier data and on this."""
        return Pipeline(fit_steps(self.steps, self._batches_of(frame), keep=True))

    def transform(self, frame: _Frame) -> _Frame:
        return cast(_Frame, self._run([step.transform for step in self.steps], frame))

    def inverse_transform(self, frame: _Frame, columns: str | Sequence[str] | None = None) -> _Frame:
        """Undoes the steps, last first, or only what they did to `columns`. One that cannot be undone is an error."""
        steps = list(reversed(self.steps))
        if columns is not None:
            require_columns(
                wanted := [columns] if isinstance(columns, str) else list(columns), output_columns(self.steps)
            )
            steps, every = [], steps
            for step in every:
                if pairs := {source: target for source, target in step.pairs.items() if target in wanted}:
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
        patterns = [inputs] if isinstance(inputs, str | os.PathLike) else inputs
        job = TableJob(self.steps, ReadOptions(format, encoding, separator, sheet), on_error)
        return run_files(job, list(map(str, patterns)), str(output), Engine(engine, address))

    def save(self, folder: str | os.PathLike[str]) -> None:
        """Writes the steps, their fitted statistics and your own grammars, models and vocabularies into a folder."""
        storage.save(self.steps, Path(folder))

    @classmethod
    def load(cls, path: str | os.PathLike[str], *, allow_code: bool = False) -> "Pipeline":
        """Reads a TOML file, or a folder from `save`. One that names Python functions needs `allow_code`."""
        return cls(storage.load(Path(path), allow_code))

    def _run(self, functions: Sequence[Callable[[pl.LazyFrame], pl.LazyFrame]], frame: Any) -> Any:
        if _is_ray_dataset(frame):
            from textnorm.pipeline import on_ray

            return on_ray.transform_dataset(frame, ray_gpus(self.steps), partial(self._run, functions))
        result = reduce(lambda lazy, function: function(lazy), functions, _lazy(frame))
        return result if isinstance(frame, pl.LazyFrame) else result.collect()

    def _batches_of(self, frame: Any) -> MapBatches:
        if _is_ray_dataset(frame):
            from textnorm.pipeline import on_ray

            gpus = ray_gpus(self.steps)
            return lambda _, summarize, __: on_ray.map_dataset(frame, gpus, summarize)
        return lambda lead, summarize, _: map(summarize, filter(len, transformed(lead, _lazy(frame)).collect_batches()))


def _lazy(frame: object) -> pl.LazyFrame:
    if not isinstance(frame, pl.DataFrame | pl.LazyFrame):
        raise TypeError(
            f"expected a Polars frame or a Ray Dataset, but got {type(frame).__name__}. See pl.from_pandas."
        )
    return frame.lazy()


def _is_ray_dataset(frame: object) -> bool:
    return "ray.data" in sys.modules and isinstance(frame, sys.modules["ray.data"].Dataset)
