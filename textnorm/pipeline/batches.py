"""Takes the batches of files through a pipeline's steps, and sets aside the rows that they fail on."""

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from itertools import chain, groupby

import polars as pl

from textnorm.core.errors import InputError
from textnorm.core.stage import FrameStage, TextStage
from textnorm.core.summary import Summary
from textnorm.io.parallel import map_in_order
from textnorm.io.tables.base import BadRow, Batch
from textnorm.io.tables.numbers import decimal_mark, parsed
from textnorm.pipeline.columns import normalize_column
from textnorm.pipeline.step import Step

_Apply = Callable[[pl.DataFrame], tuple[pl.DataFrame, Counter[str]]]
_Flow = Iterator[tuple[Batch, Counter[str]]]
_CHANGED = "\1changed"


class BatchRunner:
    """A step over time carries its state from batch to batch, and from one file to the next."""

    def __init__(self, steps: Sequence[Step], numbers: dict[str, str]) -> None:
        """`numbers` has the decimal mark, if it is known, of each column to read as numbers."""
        self._steps, self._numbers = steps, numbers
        self._in_order = {id(step): step._in_order() for step in steps}

    def __call__(self, batches: Iterator[Batch], separator: str, threads: int = 1) -> Iterator[tuple[Batch, Summary]]:
        first = next(batches)
        flow: _Flow = ((batch, Counter()) for batch in chain([first], batches))
        if texts := [name for name in self._numbers if first.frame[name].dtype == pl.String]:
            found = decimal_mark((first.frame[name] for name in texts), separator)
            marks = {name: self._numbers[name] or found for name in texts}
            flow = map(partial(_through, partial(_with_numbers, marks)), flow)
        # A step with state stands alone, so that it never sees a row twice when another step's batch is halved.
        for alone, group in groupby(self._steps, lambda step: step._is_ordered and id(step)):
            steps = list(group)
            through = partial(_through, partial(self._apply, steps))
            if isinstance(stage := steps[0].stage, FrameStage) and stage._needs_all_rows:
                flow = map(through, _as_one(flow))
            else:
                flow = map_in_order(through, flow, 1 if alone else threads)
        for batch, edits in flow:
            changed = int(batch.frame[_CHANGED].sum()) if _CHANGED in batch.frame else 0
            summary = Summary(rows=len(batch.frame), changed=changed, rejected=len(batch.bad_rows), edits=edits)
            yield batch._replace(frame=batch.frame.drop(_CHANGED, strict=False)), summary

    def _apply(self, steps: Sequence[Step], frame: pl.DataFrame) -> tuple[pl.DataFrame, Counter[str]]:
        edits: Counter[str] = Counter()
        changed = frame[_CHANGED] if _CHANGED in frame else pl.repeat(False, len(frame), eager=True)
        frame = frame.drop(_CHANGED, strict=False)
        for step in steps:
            before = frame
            step._check(frame.columns)
            if isinstance(step.stage, TextStage):
                for source, target in step._pairs.items():
                    column, counts = normalize_column(step.stage, frame[source])
                    frame, edits = frame.with_columns(column.alias(target)), edits + counts
            elif advance := self._in_order[id(step)]:
                frame = advance(frame)
            else:
                frame = step.transform(frame.lazy()).collect()
            for source, target in step._pairs.items():
                changed = changed if changed.all() else changed | _differs(before[source], frame[target])
        return frame.with_columns(changed.alias(_CHANGED)), edits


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
