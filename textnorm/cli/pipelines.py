"""`textnorm fit` and `textnorm run`. Polars is imported only once one of them starts."""

import sys
from collections.abc import Sequence
from pathlib import Path
from typing import Annotated

import typer

from textnorm.cli import options as flags
from textnorm.cli.progress import progress_bar
from textnorm.io.lines import STANDARD_STREAM
from textnorm.io.paths import total_size
from textnorm.pipeline.engine import Engine
from textnorm.pipeline.files import FileJob, run_files

PipelineFile = Annotated[Path, typer.Argument(metavar="PIPELINE", help="A TOML file, or a folder from 'textnorm fit'.")]
Inputs = Annotated[list[str], typer.Argument(metavar="INPUT...", help="Files, globs or folders.")]


def fit(
    path: PipelineFile,
    inputs: Inputs,
    output: Annotated[
        Path, typer.Option("--output", "-o", metavar="FOLDER", help="Where to save the fitted pipeline.")
    ],
    update: Annotated[bool, typer.Option("--update", help="Add this data to what it was fitted on.")] = False,
    format: flags.Format = None,
    encoding: flags.Encoding = None,
    separator: flags.Separator = None,
    sheet: flags.Sheet = None,
    engine: flags.Engine = "local",
    address: flags.Address = None,
    allow_code: flags.AllowCode = False,
    quiet: flags.Quiet = False,
) -> None:
    """Fit a pipeline on data, and save it."""
    from textnorm.io.tables import ReadOptions
    from textnorm.pipeline.fitting import fit_files
    from textnorm.pipeline.pipeline import Pipeline

    pipeline = Pipeline.load(path, allow_code=allow_code)
    reading = ReadOptions(format, encoding, separator, sheet)
    with progress_bar(None, "rows", wanted=not quiet) as advance:
        fitted, rows = fit_files(pipeline.steps, inputs, reading, Engine(engine, address), advance, keep=update)
    Pipeline(fitted).save(output)
    if not quiet:
        print(f"{f'{rows:,} rows read' if rows else 'no step needs fitting'}; saved to {output}", file=sys.stderr)


def run(
    path: PipelineFile,
    inputs: Inputs,
    output: flags.Output = "-",
    format: flags.Format = None,
    encoding: flags.Encoding = None,
    separator: flags.Separator = None,
    sheet: flags.Sheet = None,
    on_error: flags.OnError = "stop",
    engine: flags.Engine = "local",
    address: flags.Address = None,
    allow_code: flags.AllowCode = False,
    threads: flags.Threads = None,
    quiet: flags.Quiet = False,
) -> None:
    """Run a pipeline over files."""
    from textnorm.io.tables import ReadOptions
    from textnorm.pipeline.pipeline import Pipeline
    from textnorm.pipeline.table_job import TableJob

    steps = Pipeline.load(path, allow_code=allow_code).steps
    job = TableJob(steps, ReadOptions(format, encoding, separator, sheet), on_error)
    run_job(job, inputs, output, Engine(engine, address, threads), quiet)


def run_job(
    job: FileJob, inputs: list[str], output: str, engine: Engine, quiet: bool, texts: Sequence[Path] = ()
) -> None:
    """Shows progress and a summary. `texts` lists the inputs if they are read as text, whose progress is in bytes."""
    to_stdout = Path(output) == STANDARD_STREAM
    is_interactive = (to_stdout and sys.stdout.isatty()) or (STANDARD_STREAM in texts and sys.stdin.isatty())
    total, unit = (total_size(texts), "bytes") if texts and not engine.is_ray else (None, "rows")
    with progress_bar(total, unit, wanted=not (quiet or is_interactive)) as advance:
        summary = run_files(job, inputs, output, engine, advance)
    # Rejected rows are reported even to those who asked for quiet.
    if summary.rejected or not (quiet or (texts and to_stdout)):
        print(summary, file=sys.stderr)
