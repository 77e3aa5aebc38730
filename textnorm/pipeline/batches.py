"""Takes the batches of files through a pipeline's steps, and sets aside the rows that they fail on."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from functools import partial
from itertools import groupby
from typing import NamedTuple

import polars as pl

from textnorm.core.errors import InputError, SettingError
from textnorm.core.stage import FrameStage, TextStage, TextStream
from textnorm.core.summary import Summary
from textnorm.io.parallel import map_in_order
from textnorm.io.tables.base import TYPED, BadRow, Batch, TableFile
from textnorm.io.tables.numbers import NumberReader
from textnorm.numeric.base import Fitting
from textnorm.pipeline.by_language import CountingStage
from textnorm.pipeline.columns import normalize_column
from textnorm.pipeline.nesting import with_paths, without_paths
from textnorm.pipeline.step import Step, is_made

_Apply = Callable[[pl.DataFrame], tuple[pl.DataFrame, Summary]]
_Flow = Iterator[tuple[Batch, Summary]]
_CHANGED, _ROW = "\1changed", "\1row"
_TEXT = "\1text "  # starts the name under which a column waits that is read as numbers, and not written
# A spreadsheet runs a cell that starts with one of these signs, unless it is a number.
_FORMULA = r"^\s*(?:[=@]|[-+][\d\s.,]*[^\d\s.,])"
FORMULA_NOTE = "cells that a spreadsheet would now run as a formula"


class _OpenStep(NamedTuple):
    """A step with its state: a frame stage's function, or a text stage's stream for each column."""

    step: Step
    advance: Callable[[pl.DataFrame], pl.DataFrame] | None
    streams: dict[str, TextStream]

    @property
    def is_ordered(self) -> bool:
        return self.step.is_ordered or any(stream.ordered for stream in self.streams.values())


class BatchRunner:
    """A step over time carries its state from batch to batch, and from one file to the next."""

    def __init__(self, steps: Sequence[Step], all_steps: Sequence[Step]) -> None:
        """Runs `steps`, which are the first of `all_steps`, on columns that are parsed as all of them need."""
        self._steps, self._numbers = [(step, step.stream()) for step in steps], number_columns(all_steps)
        stages = [step.stage for step in reversed(all_steps) if isinstance(step.stage, Fitting)]
        self._fitted = {name: mark for stage in stages for name, mark in stage.decimal_marks.items()}

    def __call__(
        self, table: TableFile, batches: Iterator[Batch], threads: int = 1, *, for_spreadsheet: bool = False
    ) -> _Flow:
        opened = [_OpenStep(step, advance, _text_streams(step, table)) for step, advance in self._steps]
        flow: _Flow = ((batch, Summary()) for batch in batches)
        if self._numbers:
            flow = map(partial(self._parsed, table, NumberReader(self._numbers, self._fitted, table.separator)), flow)
        # A step with state stands alone, so that it never sees a row twice when another step's batch is halved.
        for alone, group in groupby(opened, lambda each: each.is_ordered and id(each)):
            steps = list(group)
            through = partial(_through, partial(_apply, steps, for_spreadsheet))
            if isinstance(stage := steps[0].step.stage, FrameStage) and stage.needs_all_rows:
                flow = map(through, _as_one(flow))
            else:
                flow = map_in_order(through, flow, 1 if alone else threads)
        for batch, summary in flow:
            changed = int(batch.frame[_CHANGED].sum()) if _CHANGED in batch.frame else 0
            summary = replace(summary, rows=len(batch.frame), changed=changed, rejected=len(batch.bad_rows))
            frame = batch.frame.drop(_CHANGED, strict=False)
            for name in (name for name in self._numbers if _TEXT + name in batch.frame):
                frame = frame.with_columns(frame[_TEXT + name].alias(name)).drop(pl.selectors.by_name(_TEXT + name))
            yield batch._replace(frame=frame), summary

    def _parsed(self, table: TableFile, reader: NumberReader, given: tuple[Batch, Summary]) -> tuple[Batch, Summary]:
        batch, summary = given
        names = [name for name in self._numbers if batch.frame.schema.get(name) == pl.String]
        try:
            reader.observe(pl.DataFrame([untyped(batch.frame, name) for name in names]))
        except InputError as error:
            raise InputError(f"{table.place(batch.lines[0])} or after: {error}") from None
        unwritten = [name for name in names if table.written and name not in table.written]
        result = _through(partial(_with_numbers, reader, names, unwritten), (batch, summary))
        for name, mark in reader.used().items():
            table.decimal_marks.setdefault(name, mark)
        return result


def untyped(frame: pl.DataFrame, name: str) -> pl.Series:
    """Returns a text column without the cells that its file stores as numbers."""
    if TYPED + name not in frame:
        return frame[name]
    return pl.select(pl.when(frame[TYPED + name].is_null()).then(frame[name])).to_series().alias(name)


def _with_numbers(
    reader: NumberReader, names: list[str], unwritten: list[str], frame: pl.DataFrame
) -> tuple[pl.DataFrame, Summary]:
    frame = frame.with_columns(frame[name].alias(_TEXT + name) for name in unwritten)
    for name in names:
        numbers = reader.parsed(untyped(frame, name))
        if TYPED + name in frame:
            numbers = frame.drop_in_place(TYPED + name).fill_null(numbers).alias(name)
        frame = frame.with_columns(numbers)
    return frame, Summary()


def _text_streams(step: Step, table: TableFile) -> dict[str, TextStream]:
    """The lines of a text file are one document. The rows of a table are independent."""
    if not isinstance(stage := step.stage, TextStage):
        return {}
    if stage.markup and table.format == "text":
        raise SettingError(
            f"a step with markup takes a whole document from each cell, and a text file gives it single lines. "
            f"Use 'textnorm normalize --markup {stage.markup}' for such a file."
        )
    return {name: stage.stream() if table.format == "text" else TextStream(stage) for name in step.columns}


def _apply(steps: Sequence[_OpenStep], for_spreadsheet: bool, frame: pl.DataFrame) -> tuple[pl.DataFrame, Summary]:
    total = Summary()
    frame = frame if _CHANGED in frame else frame.with_columns(pl.repeat(False, len(frame), eager=True).alias(_CHANGED))
    for step, advance, streams in steps:
        schema = frame.schema
        step.check(pl.Schema({name: dtype for name, dtype in schema.items() if not name.startswith("\1")}))
        is_nested = any(name not in schema for name in step.reads) or any("." in name for name in step.writes)
        frame = before = with_paths(frame.lazy(), step.reads).collect() if is_nested else frame
        for source, stream in streams.items():
            column, counts = normalize_column(stream.stage, before[source])
            frame, total = frame.with_columns(column.alias(step.pairs[source])), total + Summary(edits=counts)
        if isinstance(step.stage, CountingStage):
            frame, summary = step.stage.counted(frame, step.pairs)
            total += summary
        elif isinstance(step.stage, FrameStage):
            frame = advance(frame) if advance else step.stage.transform(frame.lazy(), step.pairs).collect()
        if dropped := len(before) - len(frame):
            total.notes["rows dropped by a step"] += dropped
            before = before.filter(before[_ROW].is_in(frame[_ROW].implode()))
        changed = frame[_CHANGED]
        for source, target in step.pairs.items():
            changed = changed if changed.all() else changed | _differs(before[source], frame[target])
            total.notes[FORMULA_NOTE] += _new_formulas(before[source], frame[target]) if for_spreadsheet else 0
        frame = frame.with_columns(changed.alias(_CHANGED))
        frame = without_paths(frame.lazy(), schema, step.reads, step.writes).collect() if is_nested else frame
    return frame, total


def number_columns(steps: Sequence[Step]) -> dict[str, str]:
    """Returns the input columns that are read only as numbers, each with its decimal mark if a step gives that."""
    marks: dict[str, str | None] = {}
    made: set[str] = set()
    for step in steps:
        for name in (name for name in step.reads if not is_made(name, made)):
            mark = step.stage.decimal_mark if isinstance(step.stage, FrameStage) and name in step.columns else None
            marks[name] = mark if marks.get(name, mark) == mark else None
        made.update(step.writes)
    return {name: mark for name, mark in marks.items() if mark is not None}


def _differs(before: pl.Series, after: pl.Series) -> pl.Series:
    try:
        return before.cast(after.dtype, strict=False).ne_missing(after)
    except pl.exceptions.PolarsError:
        return before.is_not_null()


def _new_formulas(before: pl.Series, after: pl.Series) -> int:
    if after.dtype != pl.String or not (is_formula := after.str.contains(_FORMULA)).any():
        return 0
    was_formula = before.str.contains(_FORMULA).fill_null(False) if before.dtype == pl.String else False
    return int((is_formula & (is_formula ^ was_formula)).sum())


def _as_one(flow: _Flow) -> _Flow:
    batches, summaries = zip(*flow, strict=True)
    yield batches[0].joined(*batches[1:]), sum(summaries, Summary())


def _through(apply: _Apply, given: tuple[Batch, Summary]) -> tuple[Batch, Summary]:
    batch, earlier = given
    numbered = pl.DataFrame([*batch.frame, pl.int_range(len(batch.frame), eager=True).alias(_ROW)])
    failures: list[tuple[int, str]] = []
    frame, summary = _halving(apply, numbered, failures)
    lines = batch.lines if len(frame) == len(batch.frame) else batch.line_numbers[frame[_ROW].to_numpy()].tolist()
    bad_rows = [BadRow(batch.lines[row], cause, batch.record_text(row)) for row, cause in failures]
    return Batch(frame.drop(_ROW), lines, batch.records, [*batch.bad_rows, *bad_rows]), earlier + summary


def _halving(apply: _Apply, frame: pl.DataFrame, failures: list[tuple[int, str]]) -> tuple[pl.DataFrame, Summary]:
    """If a stage fails, halving the rows finds those that it fails on. They are added to `failures`."""
    try:
        return apply(frame.clone())
    except (InputError, pl.exceptions.PolarsError) as error:
        if len(frame) == 0:
            raise
        cause = first_line(error)
    if len(frame) == 1:
        failures.append((frame[_ROW][0], cause))
        return apply(frame.clear())[0], Summary()
    middle = len(frame) // 2
    (first, one), (second, other) = (_halving(apply, half, failures) for half in (frame[:middle], frame[middle:]))
    return pl.concat([first, second], how="vertical_relaxed"), one + other


def first_line(error: Exception) -> str:
    return str(error).partition("\n")[0].rstrip(".") + "."
