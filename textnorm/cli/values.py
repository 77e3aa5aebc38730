"""`textnorm values`."""

from datetime import timedelta
from decimal import Decimal
from typing import Any

import click

from textnorm.cli import options as flags
from textnorm.io.json_output import json_text
from textnorm.io.lines import read_lines
from textnorm.io.paths import expand


@click.command
@click.option("--lang", "-l", required=True, metavar="TAG", help="The language, such as de or en-GB.")
@flags.inputs
@flags.encoding
def values(lang: str, inputs: list[str] | None, encoding: str | None) -> None:
    """Write each number, sum, measure, date and time in the text as a line of JSON."""
    from textnorm.tasks.values import values as find

    find("", lang)  # so that a wrong language is reported before any input is awaited
    for path in expand(inputs or ["-"]):
        for number, line in enumerate(read_lines(path, encoding), 1):
            for each in find(line, lang):
                print(json_text({"file": str(path), "line": number, **each._asdict(), "value": _plain(each.value)}))


def _plain(value: Any) -> Any:
    """An amount is written as text, since most readers of JSON would round a number."""
    if isinstance(value, tuple):
        return list(map(_plain, value))
    if isinstance(value, timedelta):
        seconds = Decimal(abs(value) // timedelta.resolution).scaleb(-6).normalize()
        return f"{'-' * (value.days < 0)}PT{seconds:f}S"
    return f"{value:f}" if isinstance(value, Decimal) else str(value)
