"""Takes the batches of files through a pipeline's steps, and sets aside the rows that they fail on."""

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from itertools import chain, groupby
from typing import NamedTuple

import polars as pl

from textnorm.core.errors import InputError, SettingError
from textnorm.core.stage import FrameStage, TextStage, TextStream
from textnorm.core.summary import Summary
from textnorm.io.parallel import map_in_order
from textnorm.io.tables.base import BadRow, Batch, TableFile
from textnorm.io.tables.numbers import decimal_mark, parsed
from textnorm.pipeline.columns import normalize_column
from textnorm.pipeline.step import Step

_Apply = Callable[[pl.DataFrame], tuple[pl.DataFrame, Counter[str]]]
_Flow = Iterator[tuple[Batch, Counter[str]]]
_CHANGED = "\1changed"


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
        self._steps, self._numbers = [(step, step.stream()) for step in steps], _number_columns(all_steps)

    def __call__(self, table: TableFile, batches: Iterator[Batch], threads: int = 1) -> Iterator[tuple[Batch, Summary]]:
        opened = [_OpenStep(step, advance, _text_streams(step, table)) for step, advance in self._steps]
        first = next(batches)
        flow: _Flow = ((batch, Counter()) for batch in chain([first], batches))
        if texts := [name for name in self._numbers if first.frame[name].dtype == pl.String]:
            found = decimal_mark((first.frame[name] for name in texts), table.separator)
            marks = {name: self._numbers[name] or found for name in texts}
            flow = map(partial(_through, partial(_with_numbers, marks)), flow)
        # A step with state stands alone, so that it never sees a row twice when another step's batch is halved.
        for alone, group in groupby(opened, lambda each: each.is_ordered and id(each)):
            steps = list(group)
            through = partial(_through, partial(_apply, steps))
            if isinstance(stage := steps[0].step.stage, FrameStage) and stage.needs_all_rows:
                flow = map(through, _as_one(flow))
            else:
                flow = map_in_order(through, flow, 1 if alone else threads)
        for batch, edits in flow:
            changed = int(batch.frame[_CHANGED].sum()) if _CHANGED in batch.frame else 0
            summary = Summary(rows=len(batch.frame), changed=changed, rejected=len(batch.bad_rows), edits=edits)
            yield batch._replace(frame=batch.frame.drop(_CHANGED, strict=False)), summary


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


def _apply(steps: Sequence[_OpenStep], frame: pl.DataFrame) -> tuple[pl.DataFrame, Counter[str]]:
    edits: Counter[str] = Counter()
    changed = frame[_CHANGED] if _CHANGED in frame else pl.repeat(False, len(frame), eager=True)
    frame = frame.drop(_CHANGED, strict=False)
    for step, advance, streams in steps:
        before = frame
        step.check(frame.columns)
        for source, stream in streams.items():
            column, counts = normalize_column(stream.stage, frame[source])
            frame, edits = frame.with_columns(column.alias(step.pairs[source])), edits + counts
        if not streams:
            frame = advance(frame) if advance else step.transform(frame.lazy()).collect()
        for source, target in step.pairs.items():
            changed = changed if changed.all() else changed | _differs(before[source], frame[target])
    return frame.with_columns(changed.alias(_CHANGED)), edits


def _number_columns(steps: Sequence[Step]) -> dict[str, str]:
    """Returns the input columns that are read only as numbers, each with its decimal mark if that is known."""
    marks: dict[str, str | None] = {}
    made: set[str] = set()
    for step in steps:
        for name in set(step.reads) - made:
            mark = step.stage.decimal_mark if isinstance(step.stage, FrameStage) and name in step.columns else None
            marks[name] = mark if marks.get(name, mark) == mark else None
        made.update(step.writes)
    return {name: mark for name, mark in marks.items() if mark is not None}


def _with_numbers(marks: dict[str, str], frame: pl.DataFrame) -> tuple[pl.DataFrame, Counter[str]]:
    return frame.with_columns(parsed(frame[name], mark) for name, mark in marks.items()), Counter()


def _differs(before: pl.Series, after: pl.Series) -> pl.Series:
    try:
        return before.cast(after.dtype, strict=False).ne_missing(after)
    except pl.exceptions.PolarsError:
        return before.is_not_null()


def _as_one(flow: _Flow) -> _Flow:
    batches, edits = zip(*flow, strict=True)
    yield batches[0].joined(*batches[1:]), sum(edits, Counter())


def _through(apply: _Apply, given: tuple[Batch, Counter[str]]) -> tuple[Batch, Counter[str]]:
    """If a stage fails, halving the batch finds the rows that it fails on."""
    batch, earlier = given
    try:
        frame, edits = apply(batch.frame)
        return batch._replace(frame=frame), earlier + edits
    except (InputError, pl.exceptions.PolarsError) as error:
        if len(batch.frame) > 1:
            (first, one), (second, other) = (_through(apply, (half, Counter())) for half in batch.halves())
            return first.joined(second), earlier + one + other
        if len(batch.frame) == 0:
            raise
        bad_row = BadRow(
            batch.lines[0],
            first_line(error),
            batch._replace(frame=batch.frame.drop(_CHANGED, strict=False)).record_text(0),
        )
        return Batch(apply(batch.frame.clear())[0], [], batch.records, [*batch.bad_rows, bad_row]), earlier


def first_line(error: Exception) -> str:
    return str(error).partition("\n")[0].rstrip(".") + "."
