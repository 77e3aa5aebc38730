"""Reads a user's lexicon: a written form on each line, then a tab and its replacement, or nothing to keep it."""

import re
import warnings
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from textnorm.core.errors import InputError
from textnorm.io.lines import read_lines

PATTERN = "pattern"  # marks an entry as a regular expression
_LAYOUT = "Write the form, one tab, and its replacement"
_COMMENT = re.compile(r"(?:# [^\n]*|[^\S\n]*#[^\S\n]*)\n")
_SPACES = r"[^\S\t\n]*+"
# A quote that stands alone is that sign, and opens no cell.
_CELL = re.compile(rf'(?:{_SPACES}"(?!{_SPACES}[\t\n])(?P<quoted>(?:[^"]|"")*+)"{_SPACES}|[^\t\n]*)(?P<end>[\t\n])')
_Row = tuple[int, list[str]]


class PatternEntry(NamedTuple):
    """A regular expression and its replacement. `place` is the file and line, for errors."""

    pattern: str
    replacement: str
    place: str = ""


def read_lexicon(path: Path) -> tuple[dict[str, str], list[PatternEntry]]:
    """Returns the replacements by written form, and the entries that are patterns."""
    rows = list(_rows(path))
    _check_separator(path, rows)
    entries: dict[tuple[str, bool], tuple[str, int]] = {}
    for number, cells in _below_header(path, rows):
        written, replacement, mark, *more = cells + [""] * (3 - len(cells))
        if more or mark.lower() not in ("", PATTERN):
            raise InputError(
                f"{path}, line {number}: more than two columns. {_LAYOUT}. "
                f"After a regular expression, add a third column with the word {PATTERN}."
            )
        if not written:
            raise InputError(f"{path}, line {number}: no written form. {_LAYOUT}.")
        if "\n" in written + replacement:
            raise InputError(
                f"{path}, line {number}: a quoted cell holds a line break. Keep an entry to one line. "
                'If the quote is a part of the text, double it and quote the cell: """text".'
            )
        earlier, earlier_number = entries.setdefault((written, bool(mark)), (replacement, number))
        if earlier != replacement:
            raise InputError(
                f"{path}, line {number}: {written!r} has another reading on line {earlier_number}. Keep one."
            )
    plain = {written: new for (written, is_pattern), (new, _) in entries.items() if not is_pattern}
    return plain, [
        PatternEntry(written, new, f"{path}, line {number}")
        for (written, is_pattern), (new, number) in entries.items()
        if is_pattern
    ]


def _rows(path: Path) -> Iterator[_Row]:
    """Each row with its first line. It undoes a spreadsheet's quoting, and quotes that are part of the text stay."""
    text = "".join(f"{line}\n" for line in read_lines(path, hint="Save the lexicon as UTF-8."))
    position, number = 0, 1
    while position < len(text):
        start, cells = position, []
        if comment := _COMMENT.match(text, position):
            position = comment.end()
        else:
            for cell in _CELL.finditer(text, position):
                cells.append((cell[0] if cell["quoted"] is None else cell["quoted"].replace('""', '"')).strip())
                position = cell.end()
                if cell["end"] == "\n":
                    break
        while cells and not cells[-1]:
            cells.pop()
        if cells:
            yield number, cells
        number += text.count("\n", start, position)


def _below_header(path: Path, rows: list[_Row]) -> list[_Row]:
    """A header picks the columns, and what stands above it is a title. With none, all rows count."""
    for index, (_, cells) in enumerate(rows[:10]):
        names = [cell.lower() for cell in cells]
        for second in ("spoken", "replacement"):
            if "written" in names and second in names:
                return list(_picked(path, rows[index + 1 :], names, second))
    return rows


def _picked(path: Path, rows: list[_Row], names: list[str], second: str) -> Iterator[_Row]:
    """Any other column may hold notes. So a pattern counts only in a row that would otherwise be an error."""
    for number, cells in rows:
        by_name = dict(reversed(list(zip(names, cells, strict=False))))
        written, replacement, pattern = (by_name.get(name, "") for name in ("written", second, PATTERN))
        if pattern and replacement and not written:
            yield number, [pattern, replacement, PATTERN]
        elif written or replacement:
            if cells[-1].lower() == PATTERN not in (written.lower(), replacement.lower()):
                warnings.warn(
                    f"{path}, line {number}: {written!r} is read as plain text. "
                    f"Under a header, put a regular expression in a column named {PATTERN}.",
                    stacklevel=2,
                )
            yield number, [written, replacement]
        elif pattern:
            warnings.warn(
                rf"{path}, line {number}: the row is ignored. To keep a pattern's matches, write \0 under {second}.",
                stacklevel=2,
            )


def _check_separator(path: Path, rows: list[_Row]) -> None:
    """A list with another separator would be read as forms to keep, and so would quietly do nothing."""
    if any(len(cells) > 1 for _, cells in rows):
        return
    for number, (form,) in rows:
        for separator, name in ((";", "semicolon"), (",", "comma"), ("|", "bar"), ("=", "= sign"), ("  ", "spaces")):
            left, found, right = form.partition(separator)
            if found and not (separator == "," and left[-1:].isdigit() and right[:1].isdigit()):
                raise InputError(
                    f"{path}, line {number}: found {name} in place of a tab. {_LAYOUT}. "
                    "To keep a form that holds this sign, repeat the form after a tab."
                )
