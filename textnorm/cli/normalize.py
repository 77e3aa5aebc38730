"""`textnorm normalize`."""

import sys
from pathlib import Path
from typing import Annotated

import typer

from textnorm.catalog import DEFAULT_TASK
from textnorm.cli import options as flags
from textnorm.cli.pipelines import run_with_progress
from textnorm.cli.progress import progress_bar
from textnorm.core.errors import SettingError
from textnorm.core.stage import TextStage
from textnorm.core.summary import Summary
from textnorm.io.lines import STANDARD_STREAM
from textnorm.io.output import open_output
from textnorm.io.parallel import default_threads
from textnorm.io.paths import expand, format_of, names_folder
from textnorm.io.text_files import normalize_text_files, total_size


def normalize(
    inputs: Annotated[
        list[str] | None,
        typer.Argument(metavar="[INPUT]...", help="Files, globs or folders. With none, or -, standard input."),
    ] = None,
    lang: flags.Lang = None,
    task: flags.Task = DEFAULT_TASK,
    output: flags.Output = "-",
    column: Annotated[
        list[str] | None,
        typer.Option(
            "--column", "-c", metavar="NAME", help="A table's column, or with no header its number. Repeatable."
        ),
    ] = None,
    into: Annotated[
        str | None, typer.Option(metavar="NAME", help="Write to a new column, such as spoken or {column}_spoken.")
    ] = None,
    classes: flags.Classes = None,
    skip: flags.Skip = None,
    lexicon: flags.LexiconFile = None,
    option: flags.Options = None,
    grammar: flags.GrammarFile = None,
    model: flags.Model = None,
    vocabulary: flags.Vocabulary = None,
    json: flags.Json = False,
    format: flags.Format = None,
    encoding: flags.Encoding = None,
    separator: flags.Separator = None,
    sheet: flags.Sheet = None,
    on_error: flags.OnError = "stop",
    engine: flags.Engine = "local",
    address: flags.Address = None,
    threads: flags.Threads = None,
    quiet: flags.Quiet = False,
) -> None:
    """Normalize text line for line, or the columns of tables."""
    stage = flags.load_stage(lang, task, classes, skip, lexicon, option, grammar, model, vocabulary)
    patterns = inputs or ["-"]
    if not column:
        paths = expand(patterns, leave_out=Path(output) if names_folder(output) else None)
        _require_text(paths, format, has_table_flags=bool(into or separator or sheet))
        if (on_error, engine, address) == ("stop", "local", None) and not _into_folder(output, patterns):
            return _normalize_text(stage, paths, Path(output), encoding, json, threads or default_threads(), quiet)
    if json:
        raise SettingError("--json is for text that goes to one output. For a column's edits, use .textnorm.edits().")
    from textnorm.pipeline.pipeline import Pipeline
    from textnorm.pipeline.step import Step
    from textnorm.terms.column import with_ids

    pipeline = Pipeline([Step(with_ids(stage) if column else stage, column or "text", into)])
    if not column:
        format = "text"
    elif format is None and all(format_of(Path(pattern)) == "text" for pattern in patterns):
        format = "csv"  # a .txt file with columns, as spreadsheets export it
    reading = pipeline._reading(format, encoding, separator, sheet)
    return run_with_progress(pipeline, patterns, output, reading, on_error, engine, address, threads, quiet)


def _into_folder(output: str, patterns: list[str]) -> bool:
    """Texts are joined into one output, unless that is a folder or mirrors one."""
    mirrors = output != "-" and not Path(output).suffix and any(Path(pattern).is_dir() for pattern in patterns)
    return names_folder(output) or mirrors


def _require_text(paths: list[Path], format: str | None, *, has_table_flags: bool) -> None:
    for path in paths:
        if has_table_flags or (format or format_of(path) or "text") != "text":
            raise SettingError(f"{path} is a table, so name a --column. To read it line for line, pass --format text.")


def _normalize_text(
    stage: TextStage, paths: list[Path], output: Path, encoding: str | None, json: bool, threads: int, quiet: bool
) -> None:
    """The main job, which needs no Polars."""
    to_screen = output == STANDARD_STREAM and sys.stdout.isatty()
    from_keyboard = STANDARD_STREAM in paths and sys.stdin.isatty()
    total = Summary(files=len(paths))
    with (
        progress_bar(total_size(paths), "bytes", wanted=not (quiet or to_screen or from_keyboard)) as advance,
        open_output(output, inputs=paths) as stream,
    ):
        for size, result, summary in normalize_text_files(
            stage, paths, encoding=encoding, as_json=json, threads=threads
        ):
            stream.write(result)
            if not output.name.endswith(".gz"):
                stream.flush()
            advance(size)
            total += summary
    if not quiet and output != STANDARD_STREAM:
        print(total, file=sys.stderr)
