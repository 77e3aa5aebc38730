"""Fits the steps of a pipeline, on a frame or on files."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import NamedTuple

import polars as pl

from textnorm.core.errors import InputError, SettingError, TextnormError, require_columns
from textnorm.core.stage import FittedStage
from textnorm.core.summary import Summary
from textnorm.io.lines import STANDARD_STREAM
from textnorm.io.parallel import map_in_order
from textnorm.io.paths import expand
from textnorm.io.tables import ReadOptions
from textnorm.io.tables.base import BATCH_ROWS, Batch, TableFile
from textnorm.io.tables.numbers import combined_mark, sampled_marks
from textnorm.numeric.base import Fitting
from textnorm.pipeline.batches import BatchRunner, first_line, untyped
from textnorm.pipeline.engine import Engine
from textnorm.pipeline.files import Advance
from textnorm.pipeline.nesting import with_paths
from textnorm.pipeline.step import Step, ray_gpus, transformed
from textnorm.pipeline.table_job import first_rows, open_for, row_group_parts, steps_for

_SAMPLED_FILES = 200
Summarize = Callable[[pl.DataFrame], pl.DataFrame]
# Takes the data through some steps, calls a function on every batch, anywhere and in any order, and yields the
# results. It may merge some of them first, by the stage's own rule.
MapBatches = Callable[[Sequence[Step], Step, Summarize], Iterable[pl.DataFrame]]
# Yields the first rows of each file or frame, and its separator. It may pass over one whose schema fails the test.
Samples = Callable[[Callable[[pl.Schema], bool]], Iterable[tuple[pl.DataFrame, str]]]


def fit_steps(unfitted: Sequence[Step], map_batches: MapBatches, samples: Samples, *, keep: bool = False) -> list[Step]:
    steps: list[Step] = []
    moved: set[str] = set()  # the columns that depend on a fit
    for step in unfitted:
        is_moved = not moved.isdisjoint(step.reads)
        if isinstance(stage := step.stage, FittedStage):
            if keep and is_moved and stage.statistics is not None:
                raise SettingError(
                    "one fitted step reads another's output, which an update changes. Fit on all the data."
                )
            if isinstance(stage, Fitting) and stage.decimal_mark == "":
                stage = stage.with_decimal_marks(_decimal_marks(steps, step, samples), keep=keep)
                step = Step(stage, step.columns, step.into)
            lead = max((number for number, each in enumerate(steps, 1) if each.is_ordered), default=0)
            parts = map_batches(steps[:lead], step, partial(_summarize, tuple(steps[lead:]), step, stage))
            step = Step(stage.fit_summaries(parts, keep=keep), step.columns, step.into)
        if is_moved or isinstance(stage, FittedStage):
            moved.update(step.writes)
        steps.append(step)
    return steps


def _decimal_marks(earlier: Sequence[Step], step: Step, samples: Samples) -> dict[str, str]:
    """Returns the mark that each of the step's columns shows, so that all files are read alike."""

    def columns(frame: pl.LazyFrame) -> pl.LazyFrame:
        return with_paths(transformed(earlier, frame), step.columns).select(pl.selectors.by_name(step.columns))

    def has_text(schema: pl.Schema) -> bool:
        return pl.String in columns(pl.LazyFrame(schema=schema)).collect_schema().dtypes()

    found = []
    with suppress(TextnormError, pl.exceptions.PolarsError):  # the fit itself reports it, with its place
        for sample, separator in samples(has_text):
            found.append(sampled_marks(columns(sample.lazy()).collect(), separator))
    return {name: combined_mark(marks.get(name, "") for marks in found) for name in step.columns}


def _summarize(earlier: Sequence[Step], step: Step, stage: FittedStage, batch: pl.DataFrame) -> pl.DataFrame:
    # Selecting first lets Polars leave out the earlier steps that this one does not depend on.
    lazy, read = transformed(earlier, batch.lazy()), list(dict.fromkeys([*step.reads, *stage.fit_columns]))
    lazy = with_paths(lazy, read)
    require_columns(read, lazy.collect_schema().names())
    return stage.summarize(lazy.select(pl.selectors.by_name(read)).collect(), step.columns)


class _FilePart(NamedTuple):
    source: Path
    row_groups: range | None

    def __str__(self) -> str:
        return str(self.source)


def fit_files(
    steps: Sequence[Step], patterns: list[str], reading: ReadOptions, engine: Engine, advance: Advance, *, keep: bool
) -> tuple[list[Step], Summary]:
    """Returns the fitted steps, and the counts of one pass over the files."""
    sources = expand(patterns, notes=(notes := Counter[str]()))
    if STANDARD_STREAM in sources:
        raise SettingError("fitting may read its input several times, so it needs files, not standard input.")
    steps, summary = steps_for(steps, sources[0], reading), Summary()
    # Even a pipeline with nothing to fit is checked against the data.
    with open_for(steps, sources[0], reading, fitting=True):
        pass
    current = list(steps)  # with the marks that have been found so far

    def samples(is_wanted: Callable[[pl.Schema], bool]) -> Iterator[tuple[pl.DataFrame, str]]:
        for source in sources[:: len(sources) // _SAMPLED_FILES + 1]:
            with open_for(steps, source, reading, fitting=True) as table:
                if is_wanted(table.schema):
                    frame = first_rows(table, BATCH_ROWS).frame
                    yield pl.DataFrame([untyped(frame, name) for name in frame.columns]), table.separator

    def map_batches(lead: Sequence[Step], step: Step, summarize: Summarize) -> Iterator[pl.DataFrame]:
        nonlocal summary
        assert isinstance(step.stage, FittedStage)
        current[places.pop(0)], summary = step, Summary()
        one = partial(
            _summarize_file, steps, reading, BatchRunner(lead, current), summarize, step.stage, engine.threads
        )
        for counts, statistics in workers.map(one, parts):
            summary += counts
            advance(counts.rows)
            yield from statistics

    places = [number for number, step in enumerate(steps) if isinstance(step.stage, FittedStage)]
    with engine.workers(partial(ray_gpus, steps)) as workers:
        parts = [
            _FilePart(source.absolute() if engine.is_ray else source, groups)
            for source, count in zip(sources, workers.shares(sources), strict=True)
            for groups in [*row_group_parts(source, reading, count)] or [None]  # type: ignore[list-item]
        ]
        fitted = fit_steps(steps, map_batches, samples, keep=keep)
    return fitted, summary + Summary(notes=notes)


def _summarize_file(
    steps: Sequence[Step],
    reading: ReadOptions,
    runner: BatchRunner,
    summarize: Summarize,
    stage: FittedStage,
    threads: int,
    part: _FilePart,
) -> tuple[Summary, list[pl.DataFrame]]:
    """Returns a file's counts, and the merged statistics of its rows if it has any."""
    rows = 0

    def summarized(given: tuple[Batch, Summary]) -> tuple[int, list[pl.DataFrame]]:
        batch, _ = given
        for row in sorted(batch.bad_rows):
            raise InputError(f"{table.place(row.line)}: {row.cause}")
        try:
            return len(batch.frame), [summarize(batch.frame)] if len(batch.frame) else []
        except (InputError, pl.exceptions.PolarsError) as error:
            raise InputError(f"{table.place(batch.lines[0])} or after: {first_line(error)}") from None

    def parts(table: TableFile) -> Iterator[pl.DataFrame]:
        nonlocal rows
        for count, statistics in map_in_order(summarized, runner(table, table.batches()), threads):
            rows += count
            yield from statistics

    with open_for(steps, part.source, reading._replace(row_groups=part.row_groups), fitting=True) as table:
        merged = stage.merge_all(parts(table))
    return Summary(rows=rows, notes=table.notes), merged
