"""The `textnorm` command."""

import gc
import io
import os
import signal
import sys
import warnings

import click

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

_COMMANDS = [normalize, fit, run, train, index, noise, evaluate, wer, explain, values, check, graphemes, languages]


class _Commands(click.Group):
    def invoke(self, ctx: click.Context) -> object:
        """click would answer Ctrl-C with a message and the status 1, which a shell takes for an ordinary failure."""
        try:
            return super().invoke(ctx)
        except KeyboardInterrupt:
            sys.exit(128 + signal.SIGINT)
        except OSError as error:
            from textnorm.io.output import is_closed_windows_pipe

            if is_closed_windows_pipe(error):
                sys.exit(1)  # as click does for a closed pipe elsewhere
            raise


@click.group(cls=_Commands, commands=[*_COMMANDS, compile_grammars])
@click.version_option(__version__, message="textnorm %(version)s")
def app() -> None:
    """Put text and numbers into one chosen form."""


def main() -> None:
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8", errors="backslashreplace", newline="\n")
    warnings.formatwarning = lambda message, *_, **__: f"textnorm: {message}\n"
    # Leaving by an exception lets a half-written output be removed.
    signal.signal(signal.SIGTERM, lambda number, frame: sys.exit(128 + number))
    try:
        # On Windows, click would expand wildcards itself, in column names too.
        app(prog_name="textnorm", windows_expand_args=False)
    except TextnormError as error:
        print(f"textnorm: {error}", file=sys.stderr)
        sys.exit(2 if isinstance(error, SettingError) else 1)
    except MemoryError:
        sys.exit("textnorm: out of memory. Split very long lines, or use fewer --threads.")
    finally:
        _flush_quietly()
        gc.freeze()  # collecting garbage on the way out would only cost time


def _flush_quietly() -> None:
    """Python flushes once more as it exits, and would report a closed pipe with a traceback."""
    try:
        sys.stdout.flush()
    except OSError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
