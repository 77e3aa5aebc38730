"""The job for files that are read as rows: tables, and text whose bad lines may be set aside."""

import json
import shutil
from collections.abc import Iterator, Sequence
from contextlib import AbstractContextManager, ExitStack
from itertools import pairwise
from pathlib import Path
from typing import BinaryIO

import numpy as np
import polars as pl

from textnorm.core.errors import InputError, SettingError, unknown
from textnorm.core.stage import FrameStage, TextStage
from textnorm.core.summary import Summary
from textnorm.io.compression import named_compression
from textnorm.io.lines import STANDARD_STREAM
from textnorm.io.output import open_output
from textnorm.io.paths import format_of, rejects_path
from textnorm.io.tables import ReadOptions, open_table, output_format, write_table
from textnorm.io.tables.base import BadRow, Batch, TableFile
from textnorm.pipeline import resume, storage
from textnorm.pipeline.batches import BatchRunner, number_columns
from textnorm.pipeline.choosing import chosen, has_choices, is_choice
from textnorm.pipeline.files import Advance, FileJob, is_in_place
from textnorm.pipeline.row_filters import RowFilter
from textnorm.pipeline.step import Step, input_columns, output_columns, ray_gpus, transformed

_SAMPLE_ROWS = 1000


class TableJob(FileJob):
    def __init__(self, steps: Sequence[Step], reading: ReadOptions, on_error: str) -> None:
        if on_error not in ("stop", "reject"):
            raise unknown("--on-error", on_error, ("stop", "reject"))
        self.rejects = on_error == "reject"
        self.steps, self.reading = steps, reading
        self._runners: dict[object, BatchRunner] = {}

    def gpus(self) -> float:
        return ray_gpus(self.steps)

    def fingerprint(self) -> str | None:
        if any(step.is_ordered for step in self.steps):
            return None
        try:
            saved = storage.serialize(self.steps)[storage.FILE_NAME]
        except SettingError:
            return None
        return resume.fingerprint([step.stage for step in self.steps], saved, self.reading, self.rejects)

    def runner(self, steps: Sequence[Step], table: TableFile) -> BatchRunner:
        """Checks the steps against the table. Files on which they have the same columns share their state."""
        table.check_outputs(output_columns(steps))
        # A fault of the whole file or of the pipeline must not pass for a fault of each row.
        try:
            transformed(steps, pl.LazyFrame(schema=table.schema)).collect_schema()
        except (InputError, SettingError, pl.exceptions.PolarsError) as error:
            raise SettingError(f"{table.name}: {error}") from None
        return self._runners.setdefault(tuple(step.columns for step in steps), BatchRunner(steps, steps))

    def parts(self, source: Path, target: Path, count: int) -> list[range]:
        return row_group_parts(source, self.reading, count) if format_of(target) == "parquet" else []

    def write_part(self, source: Path, part: range, target: Path, output: BinaryIO) -> Summary:
        job = TableJob(self.steps, self.reading._replace(row_groups=part), "reject" if self.rejects else "stop")
        return job.write([source], target, output, 1, lambda count: None)

    def join(self, source: Path, parts: list[Path], target: Path, output: BinaryIO) -> None:
        from textnorm.io.tables.arrow_tables import join_parquet

        join_parquet(parts, output)
        with ExitStack() as stack:
            rejected = None
            for path in filter(Path.exists, map(rejects_path, parts)):
                rejected = rejected or _open_rejects(source, target, stack)
                shutil.copyfileobj(stack.enter_context(path.open("rb")), rejected)

    def write(self, sources: list[Path], target: Path, output: BinaryIO, threads: int, advance: Advance) -> Summary:
        (source,), total = sources, Summary()
        steps = steps_for(self.steps, source, self.reading)
        rejected: list[BinaryIO] = []

        def results(batches: Iterator[Batch]) -> Iterator[Batch]:
            nonlocal total
            for_spreadsheet = output_format(table, target) in ("csv", "tsv")
            for batch, summary in runner(table, batches, threads, for_spreadsheet=for_spreadsheet):
                for row in sorted(batch.bad_rows):
                    if not self.rejects:
                        raise InputError(
                            f"{table.place(row.line)}: {row.cause} To set bad rows aside, use --on-error reject."
                        )
                    if not rejected:
                        rejected.append(_open_rejects(source, target, stack))
                    record = {"file": str(source), "line": row.line, "error": row.cause, "record": row.record}
                    rejected[0].write(json.dumps(record, ensure_ascii=False).encode(errors="backslashreplace") + b"\n")
                total += summary
                advance(summary.rows)
                yield batch

        with open_for(steps, source, self.reading) as table, ExitStack() as stack:
            runner = self.runner(steps, table)
            write_table(table, results, output_columns(steps), target, output)
        return total + Summary(notes=table.notes)


def _open_rejects(source: Path, target: Path, stack: ExitStack) -> BinaryIO:
    """After a run in place, the earlier rejects are the only copy of their rows, so new ones are added to them."""
    path = rejects_path(target)
    stream = stack.enter_context(open_output(path))
    if is_in_place([source], target) and path.is_file():
        with path.open("rb") as earlier:
            shutil.copyfileobj(earlier, stream)
    return stream


def row_group_parts(source: Path, reading: ReadOptions, count: int) -> list[range]:
    """Returns up to `count` runs of a Parquet file's row groups, of like size, or none if it cannot be split."""
    if count < 2 or (reading.format or format_of(source)) != "parquet" or named_compression(source):
        return []
    from textnorm.io.tables.arrow_tables import row_group_sizes

    if len(ends := np.cumsum(row_group_sizes(source))) < 2:
        return []
    cuts = np.searchsorted(ends, np.arange(1, count) * ends[-1] / count) + 1
    return [range(*pair) for pair in pairwise(sorted({0, *cuts.tolist(), len(ends)}))]


def steps_for(steps: Sequence[Step], source: Path, reading: ReadOptions) -> Sequence[Step]:
    """Returns the steps with their globs and types turned into the names of this file's columns."""
    if not has_choices(steps):
        return steps
    if source == STANDARD_STREAM or source.is_fifo():
        # A pipe cannot be read twice, so there every name is taken as it stands.
        return steps
    named = [name for name in input_columns(steps) if not is_choice(name)]
    with open_table(source, [], reading) as table:
        is_untyped, columns = table.format in ("csv", "tsv", "xlsx", "text"), table.columns
    with open_table(source, [name for name in named if is_untyped and name in columns], reading) as table:
        try:
            return chosen(steps, first_rows(table, _SAMPLE_ROWS, whole=True).frame, is_untyped=is_untyped)
        except SettingError as error:
            raise SettingError(f"{table.name}: {error}") from None


def first_rows(table: TableFile, count: int, *, whole: bool = False) -> Batch:
    """Returns the start of the first batch that has rows, with the bad rows up to there."""
    bad_rows: list[BadRow] = []
    for batch in table.batches(whole):
        bad_rows += batch.bad_rows
        if len(batch.frame):
            break
    lines = batch.lines[:count]
    earlier = [row for row in bad_rows if len(batch.lines) <= count or row.line < lines[-1]]
    return Batch(batch.frame[:count], lines, batch.records, earlier)


def open_for(
    steps: Sequence[Step], source: Path, reading: ReadOptions, *, fitting: bool = False
) -> AbstractContextManager[TableFile]:
    """Opens a file with the columns that the steps read."""
    likely = (step.stage.legacy_encoding for step in steps if isinstance(step.stage, TextStage))
    keys = [name for step in steps if isinstance(step.stage, FrameStage) for name in step.stage.key_columns]
    keys += [name for step in steps if isinstance(step.stage, RowFilter) or step.is_ordered for name in step.columns]
    reading = reading._replace(
        legacy_encoding=next(filter(None, likely), ""), numbers=tuple(number_columns(steps)), keys=tuple(keys)
    )
    return open_table(source, input_columns(steps, fitting=fitting), reading)
