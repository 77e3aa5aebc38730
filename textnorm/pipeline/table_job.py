"""The job for files that are read as rows: tables, and text whose bad lines may be set aside."""

import json
from collections.abc import Iterator, Sequence
from contextlib import AbstractContextManager, ExitStack
from pathlib import Path
from typing import BinaryIO

import polars as pl

from textnorm.core.errors import InputError, SettingError, unknown
from textnorm.core.stage import TextStage
from textnorm.core.summary import Summary
from textnorm.io.output import open_output
from textnorm.io.paths import rejects_path
from textnorm.io.tables import ReadOptions, open_table, write_table
from textnorm.io.tables.base import Batch, TableFile
from textnorm.pipeline import resume, storage
from textnorm.pipeline.batches import BatchRunner
from textnorm.pipeline.files import Advance, FileJob
from textnorm.pipeline.step import Step, input_columns, output_columns, ray_gpus, transformed


class TableJob(FileJob):
    def __init__(self, steps: Sequence[Step], reading: ReadOptions, on_error: str) -> None:
        if on_error not in ("stop", "reject"):
            raise unknown("--on-error", on_error, ("stop", "reject"))
        self.rejects = on_error == "reject"
        self._steps, self._reading, self._runner = steps, reading, BatchRunner(steps, steps)

    def gpus(self) -> float:
        return ray_gpus(self._steps)

    def fingerprint(self) -> str | None:
        if any(step.is_ordered for step in self._steps):
            return None
        try:
            saved = storage.serialize(self._steps)[storage.FILE_NAME]
        except SettingError:
            return None
        return resume.fingerprint([step.stage for step in self._steps], saved, self._reading, self.rejects)

    def write(self, sources: list[Path], target: Path, output: BinaryIO, threads: int, advance: Advance) -> Summary:
        (source,), written, total = sources, output_columns(self._steps), Summary()
        rejected: list[BinaryIO] = []

        def results(batches: Iterator[Batch]) -> Iterator[Batch]:
            nonlocal total
            for batch, summary in self._runner(table, batches, threads):
                for row in sorted(batch.bad_rows):
                    if not self.rejects:
                        raise InputError(
                            f"{table.place(row.line)}: {row.cause} To set bad rows aside, use --on-error reject."
                        )
                    if not rejected:
                        rejected.append(stack.enter_context(open_output(rejects_path(target))))
                    record = {"file": str(source), "line": row.line, "error": row.cause, "record": row.record}
                    rejected[0].write(json.dumps(record, ensure_ascii=False).encode(errors="backslashreplace") + b"\n")
                total += summary
                advance(summary.rows)
                yield batch

        with open_for(self._steps, source, self._reading) as table, ExitStack() as stack:
            table.check_outputs(written)
            # A fault of the whole file or of the pipeline must not pass for a fault of each row.
            try:
                transformed(self._steps, pl.LazyFrame(schema=table.schema)).collect_schema()
            except (InputError, SettingError, pl.exceptions.PolarsError) as error:
                raise SettingError(f"{table.name}: {error}") from None
            write_table(table, results, written, target, output)
        return total


def open_for(
    steps: Sequence[Step], source: Path, reading: ReadOptions, *, fitting: bool = False
) -> AbstractContextManager[TableFile]:
    """Opens a file with the columns that the steps read."""
    likely = (step.stage.legacy_encoding for step in steps if isinstance(step.stage, TextStage))
    reading = reading._replace(legacy_encoding=next(filter(None, likely), ""))
    return open_table(source, input_columns(steps, fitting=fitting), reading)
