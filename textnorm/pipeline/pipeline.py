"""Steps in a row."""

import os
import sys
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from functools import partial, reduce
from pathlib import Path
from typing import Any, Literal, TypeVar, cast

import polars as pl

from textnorm.core.errors import SettingError
from textnorm.core.stage import FittedStage, Stage
from textnorm.core.summary import Summary
from textnorm.io.tables import ReadOptions
from textnorm.io.tables.base import BATCH_ROWS
from textnorm.numeric.forecasts import on_forecasts
from textnorm.numeric.pandas_frames import from_pandas, is_pandas, through_polars
from textnorm.pipeline import storage
from textnorm.pipeline.choosing import chosen, has_choices, may_choose
from textnorm.pipeline.engine import Engine
from textnorm.pipeline.files import run_files
from textnorm.pipeline.fitting import MapBatches, Samples, fit_steps
from textnorm.pipeline.step import Step, continuing, leading_to, ray_gpus, transformed
from textnorm.pipeline.table_job import TableJob

_Frame = TypeVar("_Frame")


@dataclass(frozen=True, init=False)
class Pipeline(Stage):
    """Runs its steps in order. It takes a Polars or pandas frame, or a Ray Dataset, and gives the same kind.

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
        return self._fit(frame, keep=False)

    def update(self, frame: Any) -> "Pipeline":
        """A new pipeline that is fitted on the earlier data and on this."""
        return self._fit(frame, keep=True)

    def transform(self, frame: _Frame) -> _Frame:
        return cast(_Frame, self._run([step.transform for step in self._chosen(frame)], frame))

    def fit_transform(self, frame: _Frame) -> _Frame:
        """Fits on the frame and transforms it. To keep the fitted pipeline, call `fit` instead."""
        return self.fit(frame).transform(frame)

    def inverse_transform(
        self,
        frame: _Frame,
        columns: str | Sequence[str] | None = None,
        *,
        like: str | None = None,
        history: Any = None,
        samples: str | None = None,
    ) -> _Frame:
        """Undoes the steps, last first, or only what they did to `columns`. One that cannot be undone is an error.

        Args:
            like: The transformed column that all of `columns` forecast. Each is restored in place, lists too.
            history: For steps over time, the untransformed rows that the forecast continues.
            samples: A column that numbers the samples, where each has rows of its own.
        """
        if like is None and samples is not None:
            raise SettingError("'samples' goes with 'like'. Name the column that was transformed.")
        wanted = columns if like is None else like
        steps = list(self._chosen(frame if history is None else history))
        steps = steps if wanted is None else leading_to(steps, [wanted] if isinstance(wanted, str) else list(wanted))
        steps = steps if history is None else continuing(steps, self._lazy(history))
        undo = partial(self._run, [step.inverse_transform for step in reversed(steps)])
        if like is None:
            return cast(_Frame, undo(frame))
        source = steps[0].columns[0]
        return cast(_Frame, on_forecasts(frame, columns, like, lambda rows: undo(rows).collect()[source], samples))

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
        quotes: Literal["csv", "text"] | None = None,
    ) -> Summary:
        """Transforms files, globs or folders, as `textnorm run` does."""
        patterns = [inputs] if isinstance(inputs, str | os.PathLike) else inputs
        job = TableJob(self.steps, ReadOptions(format, encoding, separator, sheet, quotes), on_error)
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

            return on_ray.transform_dataset(frame, self._gpus(), partial(self._run, functions))
        if is_pandas(frame):
            return through_polars(frame, self._lazy(frame).collect(), partial(self._run, functions))
        result = reduce(lambda lazy, function: function(lazy), functions, self._lazy(frame))
        return result if isinstance(frame, pl.LazyFrame) else result.collect()

    def _gpus(self) -> float:
        from textnorm.pipeline import on_ray

        return ray_gpus(self.steps) or on_ray.gpus_on_cluster(partial(ray_gpus, self.steps))

    def _fit(self, frame: Any, *, keep: bool) -> "Pipeline":
        frame = self._lazy(frame) if is_pandas(frame) else frame
        samples: Samples = partial(self._samples, frame)
        return Pipeline(fit_steps(self._chosen(frame), self._batches_of(frame), samples, keep=keep))

    def _batches_of(self, frame: Any) -> MapBatches:
        if _is_ray_dataset(frame):
            from textnorm.pipeline import on_ray

            gpus = self._gpus()
            return lambda _, __, summarize: on_ray.map_dataset(frame, gpus, summarize)
        lazy = self._lazy(frame)
        return lambda lead, _, summarize: map(summarize, filter(len, transformed(lead, lazy).collect_batches()))

    def _samples(self, frame: Any, is_wanted: Callable[[pl.Schema], bool]) -> list[tuple[pl.DataFrame, str]]:
        start = self._start(frame)
        return [(start.collect(), "")] if is_wanted(start.collect_schema()) else []

    def _start(self, frame: Any) -> pl.LazyFrame:
        if _is_ray_dataset(frame):
            return pl.DataFrame(frame.take_batch(BATCH_ROWS, batch_format="pyarrow")).lazy()
        return self._lazy(frame).head(BATCH_ROWS)

    def _chosen(self, frame: Any) -> Sequence[Step]:
        if not has_choices(self.steps):
            return self.steps
        return chosen(self.steps, self._start(frame).collect_schema().to_frame())

    def _lazy(self, frame: object) -> pl.LazyFrame:
        if is_pandas(frame):
            names = [name for step in self.steps for name in (*step.reads, *step.writes)]
            names += [
                name for step in self.steps if isinstance(step.stage, FittedStage) for name in step.stage.fit_columns
            ]
            exact = [name for name in names if not name.startswith("type:")]
            frame = from_pandas(
                frame, lambda column: any(may_choose(name, column) for name in exact), by_type=exact != names
            )
        if not isinstance(frame, pl.DataFrame | pl.LazyFrame):
            raise TypeError(f"expected a Polars or pandas frame, or a Ray Dataset, but got {type(frame).__name__}.")
        return frame.lazy()


def _is_ray_dataset(frame: object) -> bool:
    return "ray.data" in sys.modules and isinstance(frame, sys.modules["ray.data"].Dataset)
