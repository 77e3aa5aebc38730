"""The `textnorm` command."""

import gc
import importlib
import io
import os
import signal
import sys
import warnings
from collections.abc import Iterator, Mapping

import click

from textnorm import __version__
from textnorm.core.errors import SettingError, TextnormError

# Each command's module and function. Only the one that is used is imported.
_COMMANDS = {
    "check": "scripts.check",
    "compile": "compile.compile_grammars",
    "evaluate": "evaluate.evaluate",
    "explain": "explain.explain",
    "fit": "pipelines.fit",
    "graphemes": "scripts.graphemes",
    "index": "train.index",
    "languages": "languages.languages",
    "noise": "train.noise",
    "normalize": "normalize.normalize",
    "run": "pipelines.run",
    "train": "train.train",
    "values": "values.values",
    "wer": "wer.wer",
}


class _OnDemand(Mapping[str, click.Command]):
    def __getitem__(self, name: str) -> click.Command:
        module, _, function = _COMMANDS[name].partition(".")
        command: click.Command = getattr(importlib.import_module(f"{__name__}.{module}"), function)
        return command

    def __iter__(self) -> Iterator[str]:
        return iter(_COMMANDS)

    def __len__(self) -> int:
        return len(_COMMANDS)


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


@click.group(cls=_Commands, commands=_OnDemand())
@click.version_option(__version__, message="textnorm %(version)s")
def app() -> None:
    """Put text and numbers into one chosen form."""


def main() -> None:
    gc.set_threshold(50_000)  # imports and tables make many objects, and no garbage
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
