"""A stage on named columns."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import reduce
from typing import Any

import polars as pl

from textnorm.core.errors import SettingError, as_names, require_columns
from textnorm.core.stage import FittedStage, FrameStage, Stage, TextStage
from textnorm.pipeline.columns import normalize_column, text_type
from textnorm.pipeline.function import Function
from textnorm.pipeline.nesting import holds, with_paths, without_paths


@dataclass(frozen=True, init=False)
class Step:
    """A stage, or a function of one value, with the columns that it reads and writes.

    Args:
        columns: One name or several. A name may be a path such as "messages[].content", a glob such as "x_*",
            "type:text" or "type:number".
        into: A new name for each, or one pattern such as "{column}_spoken". By default they are replaced.
    """

    stage: Stage
    columns: tuple[str, ...]
    into: tuple[str, ...]

    def __init__(
        self, stage: Stage | Callable[[Any], Any], columns: str | Sequence[str], into: str | Sequence[str] | None = None
    ) -> None:
        if not isinstance(stage, TextStage | FrameStage) and not callable(stage):
            raise SettingError(f"{stage!r} is neither a stage nor a function.")
        sources = as_names(columns, "columns", required=True)
        if isinstance(into, str):
            into = [into.replace("{column}", source) for source in sources]
        targets = sources if into is None else as_names(into, "into", required=True)
        if not len(sources) == len(set(sources)) == len(set(targets)) == len(targets):
            raise SettingError("each column needs a name of its own. Give 'into' one for each, or put {column} in it.")
        object.__setattr__(self, "stage", stage if isinstance(stage, Stage) else Function(stage))
        object.__setattr__(self, "columns", sources)
        object.__setattr__(self, "into", targets)

    @property
    def pairs(self) -> dict[str, str]:
        return dict(zip(self.columns, self.into, strict=True))

    @property
    def reads(self) -> tuple[str, ...]:
        return self.columns + (self.stage.key_columns if isinstance(self.stage, FrameStage) else ())

    @property
    def writes(self) -> tuple[str, ...]:
        extra = self.stage.extra_columns if isinstance(self.stage, FrameStage) else lambda target: ()
        return tuple(name for each in self.into for name in (each, *extra(each)))

    @property
    def is_ordered(self) -> bool:
        return isinstance(self.stage, FrameStage) and (self.stage.needs_all_rows or self.stream() is not None)

    def stream(self) -> Callable[[pl.DataFrame], pl.DataFrame] | None:
        return self.stage.stream(self.pairs) if isinstance(self.stage, FrameStage) else None

    def check(self, schema: pl.Schema) -> None:
        require_columns(self.reads, with_paths(pl.LazyFrame(schema=schema), self.reads).collect_schema().names())
        for target in self.writes:
            if self.pairs.get(target) != target and holds(schema, target):
                raise SettingError(f"the column {target!r} exists already, and would be lost. Choose another 'into'.")
        if isinstance(self.stage, FittedStage) and self.stage.statistics is None:
            raise SettingError(f"{type(self.stage).__name__} is not fitted. Run 'textnorm fit', or call fit first.")

    def transform(self, frame: pl.LazyFrame) -> pl.LazyFrame:
        self.check(schema := frame.collect_schema())
        return without_paths(self._transform(with_paths(frame, self.reads)), schema, self.reads, self.writes)

    def _transform(self, frame: pl.LazyFrame) -> pl.LazyFrame:
        schema, stage = frame.collect_schema(), self.stage
        if isinstance(stage, FrameStage):
            return stage.transform(frame, self.pairs)
        assert isinstance(stage, TextStage)
        return frame.with_columns(
            pl.nth(schema.names().index(source))
            .map_batches(
                lambda column: normalize_column(stage, column)[0],
                text_type(schema[source], source),
                is_elementwise=True,
            )
            .alias(target)
            for source, target in self.pairs.items()
        )

    def inverse_transform(self, frame: pl.LazyFrame) -> pl.LazyFrame:
        """Restores the source columns from the written ones. Text that went into new columns is still there."""
        if isinstance(self.stage, TextStage):
            if any(source == target for source, target in self.pairs.items()):
                raise SettingError("text that was normalized in place cannot be restored. Give its step an 'into'.")
            return frame
        assert isinstance(self.stage, FrameStage)
        schema, reads = frame.collect_schema(), [*self.writes, *self.stage.key_columns]
        frame = with_paths(frame, reads)
        require_columns(self.into, frame.collect_schema().names())
        restored = self.stage.inverse_transform(frame, dict(zip(self.into, self.columns, strict=True)))
        return without_paths(restored, schema, [*reads, *self.columns], self.columns)


def is_made(name: str, made: set[str]) -> bool:
    """Returns whether an earlier step wrote the column, or the one that it is a path in."""
    return any(name == each or name.startswith((f"{each}.", f"{each}[]")) for each in made)


def input_columns(steps: Sequence[Step], *, fitting: bool = False) -> list[str]:
    """Returns the columns that must be there at the start."""
    made: set[str] = set()
    needed = []
    for step in steps:
        extra = step.stage.fit_columns if fitting and isinstance(step.stage, FittedStage) else ()
        needed += [name for name in (*step.reads, *extra) if not is_made(name, made)]
        made.update(step.writes)
    return list(dict.fromkeys(needed))


def output_columns(steps: Sequence[Step]) -> list[str]:
    return list(dict.fromkeys(name for step in steps for name in step.writes))


def leading_to(steps: Sequence[Step], wanted: list[str]) -> list[Step]:
    """Returns the steps that made these columns, each with only the columns that did."""
    require_columns(wanted, output_columns(steps))
    found = []
    for step in reversed(steps):
        if pairs := {source: target for source, target in step.pairs.items() if target in wanted}:
            found.append(Step(step.stage, list(pairs), list(pairs.values())))
            wanted = [*(name for name in wanted if name not in pairs.values()), *pairs]
    return found[::-1]


def continuing(steps: Sequence[Step], history: pl.LazyFrame) -> list[Step]:
    """Returns the steps whose inverses continue `history`, which each gets as the earlier ones leave it."""
    found = []
    for step in steps:
        stage = step.stage.continuing(history) if isinstance(step.stage, FrameStage) else step.stage
        found.append(Step(stage, step.columns, step.into))
        history = step.transform(history)
    return found


def transformed(steps: Sequence[Step], frame: pl.LazyFrame) -> pl.LazyFrame:
    return reduce(lambda lazy, step: step.transform(lazy), steps, frame)


def ray_gpus(steps: Sequence[Step]) -> float:
    """Returns the GPUs that each Ray worker asks for. Steps that Ray cannot run are an error."""
    if any(step.is_ordered for step in steps):
        raise SettingError(
            "a step over time, or one that deduplicates, needs its rows in order, and Ray splits them. Run it locally."
        )
    return max(step.stage.gpus for step in steps)
