"""`textnorm check` and `textnorm graphemes`."""

from collections.abc import Iterator
from pathlib import Path
from typing import Annotated

import typer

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


def check(
    lang: Annotated[str, typer.Option("--lang", "-l", metavar="CODE", help="The language, such as hi.")],
    inputs: flags.Inputs = None,
    json: Annotated[bool, typer.Option("--json", help="Write JSON Lines: one object for each fault.")] = False,
    encoding: flags.Encoding = None,
) -> None:
    """List malformed sequences, with their places and reasons. Exits with 3 if there are any."""
    found = bool(faults("", lang))  # so that a wrong language is reported before any input is awaited
    for path, number, line in _lines(inputs, encoding):
        for fault in faults(line, lang):
            found = True
            codes = " ".join(f"U+{ord(character):04X}" for character in fault.original[:8])
            record = {"file": str(path), "line": number, **fault._asdict()}
            print(json_text(record) if json else visible(f"{path}:{number}:{fault.start + 1}: {fault.rule} ({codes})"))
    if found:
        raise typer.Exit(_FAULTS_FOUND)


def graphemes(
    inputs: flags.Inputs = None,
    separator: Annotated[str, typer.Option(metavar="SIGN", help="What to write between syllables.")] = "|",
    json: Annotated[bool, typer.Option("--json", help="Write each line as a list of roots, signs and marks.")] = False,
    encoding: flags.Encoding = None,
) -> None:
    """Split each line into written syllables."""
    from textnorm.tasks.text import syllables

    for _, _, line in _lines(inputs, encoding):
        found = syllables.graphemes(line)
        print(json_text([each._asdict() for each in found]) if json else separator.join(map("".join, found)))
