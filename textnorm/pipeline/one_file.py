"""A pipeline over one file: read in batches, transform, and write whole or not at all."""

import json
from collections.abc import Callable, Iterator
from contextlib import ExitStack
from pathlib import Path
from typing import BinaryIO

import polars as pl

from textnorm.core.errors import InputError, SettingError
from textnorm.core.stage import FittedStage
from textnorm.core.summary import Summary
from textnorm.io.lines import STANDARD_STREAM
from textnorm.io.output import open_output
from textnorm.io.paths import REJECTS_SUFFIX
from textnorm.io.tables import ReadOptions, open_table, write_table
from textnorm.io.tables.base import Batch, TableFile
from textnorm.pipeline.batches import BatchRunner, first_line
from textnorm.pipeline.pipeline import Pipeline, Summarize


def transform_file(
    pipeline: Pipeline,
    source: Path,
    target: Path,
    reading: ReadOptions,
    *,
    rejects: bool,
    runner: BatchRunner | None = None,
    threads: int = 1,
    on_rows: Callable[[int], None] = lambda count: None,
) -> Summary:
    total = Summary(files=1)
    rejects_path = target.with_name(target.name + REJECTS_SUFFIX) if target != STANDARD_STREAM else None
    with (
        open_table(source, pipeline._inputs(), reading) as table,
        open_output(target, [source]) as stream,
        ExitStack() as stack,
    ):
        table.check_outputs(pipeline._outputs)
        _check(pipeline, table)
        rejected: list[BinaryIO] = []

        def results(batches: Iterator[Batch]) -> Iterator[Batch]:
            nonlocal total
            for batch, summary in (runner or BatchRunner(pipeline.steps, pipeline._numbers))(
                batches, table.separator, threads
            ):
                for row in sorted(batch.bad_rows):
                    if not rejects or rejects_path is None:
                        raise InputError(
                            f"{table.place(row.line)}: {row.cause} To set bad rows aside, use --on-error reject."
                        )
                    if not rejected:
                        rejected.append(stack.enter_context(open_output(rejects_path)))
                    record = {"file": str(source), "line": row.line, "error": row.cause, "record": row.record}
                    rejected[0].write(json.dumps(record, ensure_ascii=False).encode(errors="backslashreplace") + b"\n")
                total += summary
                on_rows(summary.rows)
                yield batch

        write_table(table, results, pipeline._outputs, target, stream)
    if rejects_path is not None and not total.rejected and target.is_file():
        rejects_path.unlink(missing_ok=True)
    return total


def summarize_file(
    source: Path, inputs: list[str], reading: ReadOptions, runner: BatchRunner, summarize: Summarize, stage: FittedStage
) -> tuple[int, list[pl.DataFrame]]:
    """A file's count of rows, and their merged statistics if it has any."""
    rows = 0

    def parts(table: TableFile) -> Iterator[pl.DataFrame]:
        nonlocal rows
        for batch, _ in runner(table.batches(), table.separator):
            for row in sorted(batch.bad_rows):
                raise InputError(f"{table.place(row.line)}: {row.cause}")
            rows += len(batch.frame)
            try:
                yield from [summarize(batch.frame)] if len(batch.frame) else []
            except (InputError, pl.exceptions.PolarsError) as error:
                raise InputError(f"{table.place(batch.lines[0])} or after: {first_line(error)}") from None

    with open_table(source, inputs, reading) as table:
        merged = stage._merged(parts(table))
    return rows, merged


def _check(pipeline: Pipeline, table: TableFile) -> None:
    """A fault of the whole file or of the pipeline must not pass for a fault of each row."""
    try:
        pipeline.transform(pl.LazyFrame(schema=table.schema)).collect_schema()
    except (InputError, SettingError, pl.exceptions.PolarsError) as error:
        raise SettingError(f"{table.name}: {error}") from None
