"""Reads a user's lexicon: a written form on each line, then a tab and its replacement, or nothing to keep it."""

from pathlib import Path

from textnorm.core.errors import InputError
from textnorm.io.lines import read_lines

_LAYOUT = "Write the form, one tab, and its replacement"


def read_lexicon(path: Path) -> dict[str, str]:
    rows = [
        (number, cells)
        for number, line in enumerate(read_lines(path, hint="Save the lexicon as UTF-8."), 1)
        if not line.startswith("# ") and line.strip() != "#" and (cells := _cells(line))
    ]
    _check_separator(path, rows)
    entries: dict[str, tuple[str, int]] = {}
    for number, cells in _below_header(rows):
        if len(cells) > 2 or not cells[0]:
            problem = "more than two columns" if cells[0] else "no written form"
            raise InputError(f"{path}, line {number}: {problem}. {_LAYOUT}.")
        written, replacement = cells[0], cells[1] if len(cells) == 2 else ""
        earlier, earlier_number = entries.setdefault(written, (replacement, number))
        if earlier != replacement:
            raise InputError(
                f"{path}, line {number}: {written!r} has another reading on line {earlier_number}. Keep one."
            )
    return {written: replacement for written, (replacement, _) in entries.items()}


def _below_header(rows: list[tuple[int, list[str]]]) -> list[tuple[int, list[str]]]:
    """A header picks the two columns, and what stands above it is a title. With none, all rows count."""
    for index, (_, cells) in enumerate(rows[:10]):
        names = [cell.lower() for cell in cells]
        for second in ("spoken", "replacement"):
            if "written" in names and second in names:
                columns = names.index("written"), names.index(second)
                picked = [
                    (number, [(row + [""] * len(names))[n] for n in columns]) for number, row in rows[index + 1 :]
                ]
                return [(number, row) for number, row in picked if any(row)]
    return rows


def _cells(line: str) -> list[str]:
    cells = [_unquoted(cell.strip()) for cell in line.split("\t")]
    while cells and not cells[-1]:
        cells.pop()
    return cells


def _unquoted(cell: str) -> str:
    """Undoes a spreadsheet's quoting. Quotes that are part of the text stay."""
    if len(cell) >= 2 and cell[0] == cell[-1] == '"' and '"' not in cell[1:-1].replace('""', ""):
        return cell[1:-1].replace('""', '"').strip()
    return cell


def _check_separator(path: Path, rows: list[tuple[int, list[str]]]) -> None:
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
