"""`textnorm fit` and `textnorm run`. Polars is imported only once one of them starts."""

import signal
import sys
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING

import click

from textnorm.cli import options as flags
from textnorm.cli.progress import progress_bar
from textnorm.cli.terminal import visible
from textnorm.io.lines import STANDARD_STREAM
from textnorm.io.paths import total_size
from textnorm.pipeline.engine import Engine
from textnorm.pipeline.files import FileJob, run_files

if TYPE_CHECKING:
    from textnorm.pipeline.table_job import TableJob

_MARKS = {".": "point", ",": "comma", "mixed": "both"}
_pipeline_file = click.argument(
    "path", type=Path, metavar="PIPELINE", help="A TOML file, or a folder from 'textnorm fit'."
)
_inputs = flags.arguments("inputs", required=True, metavar="INPUT...", help="Files, globs or folders.")


@click.command
@_pipeline_file
@_inputs
@click.option("--output", "-o", type=Path, required=True, metavar="FOLDER", help="Where to save the fitted pipeline.")
@click.option("--update", is_flag=True, help="Add this data to what it was fitted on.")
@flags.reading_of_tables
@flags.engine
@flags.address
@flags.allow_code
@flags.quiet
@flags.threads
@flags.quotes
def fit(
    path: Path,
    inputs: list[str],
    output: Path,
    update: bool,
    format: str | None,
    encoding: str | None,
    separator: str | None,
    sheet: str | None,
    engine: str,
    address: str | None,
    allow_code: bool,
    quiet: bool,
    threads: int | None,
    quotes: str | None,
) -> None:
    """Fit a pipeline on data, and save it."""
    from textnorm.io.tables import ReadOptions
    from textnorm.numeric.base import Fitting
    from textnorm.pipeline.fitting import fit_files
    from textnorm.pipeline.pipeline import Pipeline

    pipeline = Pipeline.load(path, allow_code=allow_code)
    reading, place = ReadOptions(format, encoding, separator, sheet, quotes), Engine(engine, address, threads)
    with progress_bar(None, "rows", wanted=not quiet) as advance:
        fitted, summary = fit_files(pipeline.steps, inputs, reading, place, advance, keep=update)
    Pipeline(fitted).save(output)
    if quiet:
        return
    lines = [f"{f'{summary.rows:,} rows read' if summary.rows else 'no step needs fitting'}; saved to {output}"]
    for given, step in zip(pipeline.steps, fitted, strict=True):
        lines += [f"columns chosen: {', '.join(step.columns)}"] * (step.columns != given.columns)
        marks = step.stage.decimal_marks if isinstance(step.stage, Fitting) else {}
        lines += [f"decimal mark of {name}: {_MARKS[mark]}" for name, mark in marks.items()]
    print(visible("\n".join([*lines, *str(summary).splitlines()[1:]])), file=sys.stderr)


@click.command
@_pipeline_file
@_inputs
@flags.output
@flags.reading_of_tables
@flags.on_error
@flags.engine
@flags.address
@flags.allow_code
@flags.threads
@flags.quiet
@flags.quotes
@flags.dry_run
def run(
    path: Path,
    inputs: list[str],
    output: str,
    format: str | None,
    encoding: str | None,
    separator: str | None,
    sheet: str | None,
    on_error: str,
    engine: str,
    address: str | None,
    allow_code: bool,
    threads: int | None,
    quiet: bool,
    quotes: str | None,
    dry_run: bool,
) -> None:
    """Run a pipeline over files."""
    from textnorm.io.tables import ReadOptions
    from textnorm.pipeline.pipeline import Pipeline
    from textnorm.pipeline.storage import files_of
    from textnorm.pipeline.table_job import TableJob

    steps = Pipeline.load(path, allow_code=allow_code).steps
    job = TableJob(steps, ReadOptions(format, encoding, separator, sheet, quotes), on_error)
    if dry_run:
        return show_dry_run(job, inputs, output)
    return run_job(job, inputs, output, Engine(engine, address, threads), quiet, protected=files_of(path))


def show_dry_run(job: "TableJob", inputs: list[str], output: str) -> None:
    from textnorm.pipeline.dry_run import dry_run

    for line in dry_run(job, inputs, output):
        print(visible(line))


def run_job(
    job: FileJob,
    inputs: list[str],
    output: str,
    engine: Engine,
    quiet: bool,
    texts: Sequence[Path] = (),
    *,
    protected: Sequence[Path] = (),
) -> None:
    """Shows progress and a summary. `texts` lists the inputs if they are read as text, whose progress is in bytes."""
    job.protected = protected
    # A closed terminal ends the run as SIGTERM does, which removes a half-written output. nohup has it ignored.
    if sys.platform != "win32" and signal.getsignal(signal.SIGHUP) == signal.SIG_DFL:
        signal.signal(signal.SIGHUP, signal.getsignal(signal.SIGTERM))
    to_stdout = Path(output) == STANDARD_STREAM
    is_interactive = (to_stdout and sys.stdout.isatty()) or (STANDARD_STREAM in texts and sys.stdin.isatty())
    total, unit = (total_size(texts), "bytes") if texts and not engine.is_ray else (None, "rows")
    with progress_bar(total, unit, wanted=not (quiet or is_interactive)) as advance:
        summary = run_files(job, inputs, output, engine, advance)
    # Rows that were rejected, and all that was passed over, are reported even to those who asked for quiet.
    if summary.rejected or summary.notes.total() or not (quiet or (texts and to_stdout)):
        print(visible(str(summary)), file=sys.stderr)
