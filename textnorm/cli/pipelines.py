"""`textnorm fit` and `textnorm run`. Polars is imported only once one of them starts."""

import sys
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from textnorm.cli import options as flags
from textnorm.cli.progress import progress_bar

if TYPE_CHECKING:
    from textnorm.io.tables import ReadOptions
    from textnorm.pipeline.pipeline import Pipeline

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
    from textnorm.pipeline.files import fit_files
    from textnorm.pipeline.pipeline import Pipeline

    pipeline = Pipeline.load(path, allow_code=allow_code)
    reading = pipeline._reading(format, encoding, separator, sheet)
    rows = 0
    with progress_bar(None, "rows", wanted=not quiet) as advance:

        def on_rows(count: int) -> None:
            nonlocal rows
            rows += count
            advance(count)

        fitted = fit_files(pipeline, inputs, reading, engine, address, on_rows, keep=update)
    fitted.save(output)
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
    from textnorm.pipeline.pipeline import Pipeline

    pipeline = Pipeline.load(path, allow_code=allow_code)
    reading = pipeline._reading(format, encoding, separator, sheet)
    run_with_progress(pipeline, inputs, output, reading, on_error, engine, address, threads, quiet)


def run_with_progress(
    pipeline: "Pipeline",
    inputs: list[str],
    output: str,
    reading: "ReadOptions",
    on_error: str,
    engine: str,
    address: str | None,
    threads: int | None,
    quiet: bool,
) -> None:
    from textnorm.pipeline.files import run_files

    with progress_bar(None, "rows", wanted=not quiet and not (output == "-" and sys.stdout.isatty())) as advance:
        summary = run_files(
            pipeline,
            inputs,
            output,
            reading,
            on_error=on_error,
            engine=engine,
            address=address,
            threads=threads,
            on_rows=advance,
        )
    # Rejected rows are reported even to those who asked for quiet.
    if not quiet or summary.rejected:
        print(summary, file=sys.stderr)
