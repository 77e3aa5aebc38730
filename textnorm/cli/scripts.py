"""`textnorm check` and `textnorm graphemes`."""

from collections.abc import Iterator
from pathlib import Path

import click

from textnorm.cli import options as flags
from textnorm.cli.terminal import visible
from textnorm.io.json_output import json_text
from textnorm.io.lines import read_lines
from textnorm.io.paths import expand
from textnorm.tasks.checking import faults

_FAULTS_FOUND = 3


def _lines(inputs: list[str] | None, encoding: str | None) -> Iterator[tuple[Path, int, str]]:
    for path in expand(inputs or ["-"]):
        yield from ((path, number, line) for number, line in enumerate(read_lines(path, encoding), 1))


@click.command
@click.option("--lang", "-l", required=True, metavar="CODE", help="The language, such as hi.")
@flags.inputs
@click.option("--json", is_flag=True, help="Write JSON Lines: one object for each fault.")
@flags.encoding
def check(lang: str, inputs: list[str] | None, json: bool, encoding: str | None) -> None:
    """List malformed sequences, with their places and reasons. Exits with 3 if there are any."""
    found = bool(faults("", lang))  # so that a wrong language is reported before any input is awaited
    for path, number, line in _lines(inputs, encoding):
        for fault in faults(line, lang):
            found = True
            codes = " ".join(f"U+{ord(character):04X}" for character in fault.original[:8])
            record = {"file": str(path), "line": number, **fault._asdict()}
            print(json_text(record) if json else visible(f"{path}:{number}:{fault.start + 1}: {fault.rule} ({codes})"))
    if found:
        raise click.exceptions.Exit(_FAULTS_FOUND)


@click.command
@flags.inputs
@click.option("--separator", default="|", show_default=True, metavar="SIGN", help="What to write between syllables.")
@click.option("--json", is_flag=True, help="Write each line as a list of roots, signs and marks.")
@flags.encoding
def graphemes(inputs: list[str] | None, separator: str, json: bool, encoding: str | None) -> None:
    """Split each line into written syllables."""
    from textnorm.tasks.text import syllables

    for _, _, line in _lines(inputs, encoding):
        found = syllables.graphemes(line)
        print(json_text([each._asdict() for each in found]) if json else separator.join(map("".join, found)))
