"""The `textnorm` command."""

import gc
import io
import os
import signal
import sys
import warnings
from typing import Annotated

import typer

from textnorm import __version__
from textnorm.cli.compile import compile_grammars
from textnorm.cli.evaluate import evaluate
from textnorm.cli.explain import explain
from textnorm.cli.languages import languages
from textnorm.cli.normalize import normalize
from textnorm.cli.pipelines import fit, run
from textnorm.cli.scripts import check, graphemes
from textnorm.cli.train import index, noise, train
from textnorm.cli.values import values
from textnorm.cli.wer import wer
from textnorm.core.errors import SettingError, TextnormError

app = typer.Typer(add_completion=False, no_args_is_help=True, pretty_exceptions_enable=False, rich_markup_mode=None)
app.command()(normalize)
app.command()(fit)
app.command()(run)
app.command()(train)
app.command()(index)
app.command()(noise)
app.command()(evaluate)
app.command()(wer)
app.command()(explain)
app.command()(values)
app.command()(check)
app.command()(graphemes)
app.command()(languages)
app.command("compile")(compile_grammars)


def _print_version(asked: bool) -> None:
    if asked:
        print(f"textnorm {__version__}")
        raise typer.Exit


@app.callback()
def _root(
    version: Annotated[
        bool, typer.Option("--version", callback=_print_version, is_eager=True, help="Show the version and exit.")
    ] = False,
) -> None:
    """Put text and numbers into one chosen form."""


def main() -> None:
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8", errors="backslashreplace")
    warnings.formatwarning = lambda message, *_, **__: f"textnorm: {message}\n"
    # Leaving by an exception lets a half-written output be removed.
    signal.signal(signal.SIGTERM, lambda number, frame: sys.exit(128 + number))
    try:
        # On Windows, typer would expand wildcards itself, in column names too.
        app(prog_name="textnorm", windows_expand_args=False)
    except TextnormError as error:
        print(f"textnorm: {error}", file=sys.stderr)
        sys.exit(2 if isinstance(error, SettingError) else 1)
    except MemoryError:
        sys.exit("textnorm: out of memory. Split very long lines, or use fewer --threads.")
    except KeyboardInterrupt:
        sys.exit(128 + signal.SIGINT)
    finally:
        _flush_quietly()
        gc.freeze()  # collecting garbage on the way out would only cost time


def _flush_quietly() -> None:
    """Python flushes once more as it exits, and would report a closed pipe with a traceback."""
    try:
        sys.stdout.flush()
    except OSError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
