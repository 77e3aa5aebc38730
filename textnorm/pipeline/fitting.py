"""Fits the steps of a pipeline, on a frame or on files."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import AbstractContextManager
from functools import partial
from pathlib import Path

import polars as pl

from textnorm.core.errors import InputError, SettingError, require_columns
from textnorm.core.stage import FittedStage
from textnorm.io.lines import STANDARD_STREAM
from textnorm.io.paths import expand
from textnorm.io.tables import ReadOptions
from textnorm.io.tables.base import TableFile
from textnorm.pipeline.batches import BatchRunner, first_line
from textnorm.pipeline.engine import Engine
from textnorm.pipeline.files import Advance
from textnorm.pipeline.step import Step, ray_gpus, transformed
from textnorm.pipeline.table_job import open_for

_Open = Callable[[Path], AbstractContextManager[TableFile]]
Summarize = Callable[[pl.DataFrame], pl.DataFrame]
# Takes the data through some steps, calls a function on every batch, anywhere and in any order, and yields the
# results. It may merge some of them first, by the stage's own rule.
MapBatches = Callable[[Sequence[Step], Summarize, FittedStage], Iterable[pl.DataFrame]]


def fit_steps(unfitted: Sequence[Step], map_batches: MapBatches, *, keep: bool = False) -> list[Step]:
    steps: list[Step] = []
    moved: set[str] = set()  # the columns that depend on a fit
    for step in unfitted:
        is_moved = not moved.isdisjoint(step.reads)
        if isinstance(stage := step.stage, FittedStage):
            if keep and is_moved and stage.statistics is not None:
                raise SettingError(
                    "one fitted step reads another's output, which an update changes. Fit on all the data."
                )
            lead = max((number for number, each in enumerate(steps, 1) if each.is_ordered), default=0)
            parts = map_batches(steps[:lead], partial(_summarize, tuple(steps[lead:]), step, stage), stage)
            step = Step(stage.fit_summaries(parts, keep=keep), step.columns, step.into)
        if is_moved or isinstance(stage, FittedStage):
            moved.update(step.writes)
        steps.append(step)
    return steps


def _summarize(earlier: Sequence[Step], step: Step, stage: FittedStage, batch: pl.DataFrame) -> pl.DataFrame:
    # Selecting first lets Polars leave out the earlier steps that this one does not depend on.
    lazy, read = transformed(earlier, batch.lazy()), list(dict.fromkeys([*step.reads, *stage.fit_columns]))
    require_columns(read, lazy.collect_schema().names())
    return stage.summarize(lazy.select(pl.selectors.by_name(read)).collect(), step.columns)


def fit_files(
    steps: Sequence[Step], patterns: list[str], reading: ReadOptions, engine: Engine, advance: Advance, *, keep: bool
) -> tuple[list[Step], int]:
    """Returns the fitted steps, and the count of rows that were read."""
    sources = expand(patterns)
    if STANDARD_STREAM in sources:
        raise SettingError("fitting may read its input several times, so it needs files, not standard input.")
    open_source = partial(open_for, steps, reading=reading, fitting=True)
    # Even a pipeline with nothing to fit is checked against the data.
    with open_source(sources[0]):
        pass
    counts: list[int] = []

    def map_batches(lead: Sequence[Step], summarize: Summarize, stage: FittedStage) -> Iterator[pl.DataFrame]:
        one = partial(_summarize_file, open_source, BatchRunner(lead, steps), summarize, stage)
        for rows, parts in map_items(one, [source.absolute() if engine.is_ray else source for source in sources]):
            counts.append(rows)
            advance(rows)
            yield from parts

    with engine.workers(partial(ray_gpus, steps)) as map_items:
        return fit_steps(steps, map_batches, keep=keep), sum(counts)


def _summarize_file(
    open_source: _Open, runner: BatchRunner, summarize: Summarize, stage: FittedStage, source: Path
) -> tuple[int, list[pl.DataFrame]]:
    """Returns a file's count of rows, and their merged statistics if it has any."""
    rows = 0

    def parts(table: TableFile) -> Iterator[pl.DataFrame]:
        nonlocal rows
        for batch, _ in runner(table, table.batches()):
            for row in sorted(batch.bad_rows):
                raise InputError(f"{table.place(row.line)}: {row.cause}")
            rows += len(batch.frame)
            try:
                yield from [summarize(batch.frame)] if len(batch.frame) else []
            except (InputError, pl.exceptions.PolarsError) as error:
                raise InputError(f"{table.place(batch.lines[0])} or after: {first_line(error)}") from None

    with open_source(source) as table:
        merged = stage.merge_all(parts(table))
    return rows, merged
