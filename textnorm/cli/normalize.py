"""`textnorm normalize`."""

import sys
from pathlib import Path
from typing import Annotated

import typer

from textnorm.catalog import DEFAULT_TASK
from textnorm.cli import options as flags
from textnorm.cli.progress import byte_progress
from textnorm.io.lines import STANDARD_STREAM
from textnorm.io.output import open_output
from textnorm.io.parallel import usable_cores
from textnorm.io.text_files import normalize_text_files, total_size

_MAX_DEFAULT_THREADS = 8


def normalize(
    files: Annotated[
        list[Path] | None, typer.Argument(metavar="[FILE]...", help="Text files. With none, or -, standard input.")
    ] = None,
    lang: flags.Lang = None,
    task: flags.Task = DEFAULT_TASK,
    output: Annotated[
        Path,
        typer.Option("--output", "-o", metavar="FILE", show_default=False, help="Write here, whole or not at all."),
    ] = STANDARD_STREAM,
    classes: flags.Classes = None,
    skip: flags.Skip = None,
    lexicon: flags.LexiconFile = None,
    option: flags.Options = None,
    grammar: flags.GrammarFile = None,
    json: flags.Json = False,
    encoding: Annotated[
        str | None, typer.Option(metavar="NAME", help="The input's encoding, if it is not UTF-8 and has no BOM.")
    ] = None,
    threads: Annotated[
        int | None, typer.Option(min=1, max=256, metavar="N", help="By default, one for each core, up to 8.")
    ] = None,
    quiet: Annotated[bool, typer.Option("--quiet", "-q", help="Show no progress.")] = False,
) -> None:
    """Normalize text, line for line."""
    stage = flags.load_stage(lang, task, classes, skip, lexicon, option, grammar)
    paths = files or [STANDARD_STREAM]
    uses_terminal = (output == STANDARD_STREAM and sys.stdout.isatty()) or (
        STANDARD_STREAM in paths and sys.stdin.isatty()
    )
    with (
        byte_progress(total_size(paths), wanted=not quiet and not uses_terminal) as advance,
        open_output(output, inputs=paths) as stream,
    ):
        for size, result in normalize_text_files(
            stage, paths, encoding=encoding, as_json=json, threads=threads or min(usable_cores(), _MAX_DEFAULT_THREADS)
        ):
            stream.write(result)
            stream.flush()
            advance(size)
