"""The XML of a worksheet: written anew, or with some cells replaced and every other byte copied."""

import math
import re
from collections.abc import Iterable, Iterator, Sequence
from typing import IO
from xml.sax.saxutils import escape

from textnorm.core.errors import InputError, OutputError
from textnorm.io.lines import READ_SIZE, RECORD_LIMIT
from textnorm.io.tables.base import as_text

# A row's number, and new values by column position
Changes = tuple[int, dict[int, object]]

_MOST_ROWS = 1 << 20
_MOST_CHARACTERS = 32_767
_ROW = re.compile(rb"<(\w+:|)row\b([^>]*?)(?:/>|>(.*?)</\1row>)", re.DOTALL)
_CELL = re.compile(rb"<(\w+:|)c\b([^>]*?)(?:/>|>(.*?)</\1c>)", re.DOTALL)
_ROW_END = re.compile(rb".*</(?:\w+:)?row>", re.DOTALL)
_REFERENCE = re.compile(rb"""\sr=["']([A-Z]*)(\d+)""")
_STYLE = re.compile(rb"""\ss=["']\d+["']""")
_FORMULA = re.compile(rb"<(\w+:)?f\b")
_ARRAY = re.compile(rb"""<(?:\w+:)?f\b(?=[^>]*\st=["'](?:array|dataTable))[^>]*\sref=["'][A-Z]+\d+:([A-Z]{1,3})(\d+)""")
_SAVED = re.compile(rb"""<(?:\w+:)?v>[^<]|\st=["']str["']""")
_RECORD_END = re.compile(rb"</(?:\w+:)?(?:row|si)>")
_ESCAPE = re.compile(r"_x(?i:d[89ab][0-9a-f]{2})__x(?i:d[c-f][0-9a-f]{2})_|_x(?i:(?!d[89a-f])[0-9a-f]{4})_")
# Hints at the sheet's extent, which new columns would make wrong
_SPANS = re.compile(rb"""\sspans=["'][^"']*["']""")
_DIMENSION = re.compile(rb"<(\w+:)?dimension\b[^>]*/>")


def _escaped(text: str, place: str) -> str:
    """Escapes what XML cannot hold, as Excel does."""
    if len(text) > _MOST_CHARACTERS:
        raise OutputError(
            f"{place}: a cell holds at most {_MOST_CHARACTERS:,} characters. Write CSV or Parquet instead."
        )
    return re.sub(
        r"[\x00-\x08\x0b-\x1f\ufffe\uffff]|_(?=x[0-9A-Fa-f]{4}_)", lambda found: f"_x{ord(found[0]):04X}_", text
    )


def unescaped(text: str) -> str:
    """A character beyond the first plane is written as its two halves. A half that stands alone stays as written."""
    return _ESCAPE.sub(lambda found: bytes.fromhex(re.sub("[_x]", "", found[0])).decode("utf-16-be"), text)


def _whole_rows(source: IO[bytes], name: str) -> Iterator[bytes]:
    """Yields the XML in pieces that end with a row."""
    pending: list[bytes] = []
    while chunk := source.read(READ_SIZE):
        if whole_rows := _ROW_END.match(chunk):
            yield b"".join([*pending, whole_rows[0]])
            pending, chunk = [], chunk[whole_rows.end() :]
        pending.append(chunk)
        if len(pending) * READ_SIZE > RECORD_LIMIT:
            raise InputError(f"{name}: one row is over {RECORD_LIMIT >> 20} MiB, which is the limit. Split it.")
    yield b"".join(pending)


def require_short_records(source: IO[bytes], name: str) -> None:
    """Refuses a row or a shared string that is over the limit, before an XML parser would hold it all."""
    size, overlap = 0, b""
    while chunk := source.read(READ_SIZE):
        size, overlap = 0 if _RECORD_END.search(overlap + chunk) else size + len(chunk), chunk[-32:]
        if size > RECORD_LIMIT:
            raise InputError(f"{name}: one row is over {RECORD_LIMIT >> 20} MiB, which is the limit. Split it.")


def formula_cells(source: IO[bytes], name: str) -> Iterator[tuple[int, dict[int, bool]]]:
    """Yields each row that has formulas, with their positions and whether a result is saved there.

    Only the first cell of an array formula holds it. The others in its range hold bare results.
    """
    number = 0
    arrays: list[tuple[int, range]] = []  # the last row and the positions of each
    for piece in _whole_rows(source, name):
        for row in _ROW.finditer(piece):
            number = int(found[2]) if (found := _REFERENCE.search(row[2])) else number + 1
            arrays = [each for each in arrays if each[0] >= number]
            formulas = {position: True for _, positions in arrays for position in positions}
            for position, cell in _by_position(row[3]).items() if _FORMULA.search(row[3] or b"") else ():
                if _FORMULA.search(cell):
                    formulas[position] = bool(_SAVED.search(cell))
                if area := _ARRAY.search(cell):
                    arrays.append((int(area[2]), range(position, _position(area[1]) + 1)))
                    formulas = dict.fromkeys(arrays[-1][1], True) | formulas
            if formulas:
                yield number, formulas


def patch_sheet(source: IO[bytes], out: IO[bytes], changes: Iterator[Changes], name: str) -> None:
    """`changes` comes in the order of the rows. A cell with a formula is left as it is."""
    upcoming = next(changes, None)
    number = 0

    def patched(row: re.Match[bytes]) -> bytes:
        nonlocal upcoming, number
        prefix, attributes, cells = row.groups()
        number = int(found[2]) if (found := _REFERENCE.search(attributes)) else number + 1
        if upcoming is None or upcoming[0] != number:
            return row[0]
        values, upcoming = upcoming[1], next(changes, None)
        if not values:
            return row[0]
        cells = _patched_cells(cells or b"", prefix, number, values, f"{name}, row {number}")
        return b"<%srow%s>%s</%srow>" % (prefix, _SPANS.sub(b"", attributes), cells, prefix)

    for piece in _whole_rows(source, name):
        out.write(_ROW.sub(patched, _DIMENSION.sub(b"", piece)))
    if upcoming is not None:
        raise InputError(f"{name}, row {upcoming[0]}: the sheet's rows are out of order. Open it and save it again.")


def write_sheet(rows: Iterable[Sequence[object]], out: IO[bytes]) -> None:
    out.write(b'<worksheet xmlns="http://schemas.openxmlformats.org/spreadsheetml/2006/main"><sheetData>')
    for number, row in enumerate(rows, 1):
        if number > _MOST_ROWS:
            raise OutputError(f"a sheet holds at most {_MOST_ROWS:,} rows. Write CSV or Parquet instead.")
        out.write(
            b'<row r="%d">%s</row>' % (number, _patched_cells(b"", b"", number, dict(enumerate(row)), f"row {number}"))
        )
    out.write(b"</sheetData></worksheet>")


def _by_position(cells: bytes) -> dict[int, bytes]:
    by_position: dict[int, bytes] = {}
    position = -1
    for cell in _CELL.finditer(cells):
        reference = _REFERENCE.search(cell[2])
        position = _position(reference[1]) if reference else position + 1
        by_position[position] = cell[0]
    return by_position


def _patched_cells(cells: bytes, prefix: bytes, row: int, values: dict[int, object], place: str) -> bytes:
    by_position = _by_position(cells)
    for position, value in values.items():
        old = by_position.get(position, b"")
        if not _FORMULA.search(old):
            style = _STYLE.search(old.partition(b">")[0])
            start = f'c r="{_letters(position)}{row}"{style[0].decode() if style else ""}'
            by_position[position] = re.sub(r"<(/?)", rf"<\g<1>{prefix.decode()}", _cell(start, value, place)).encode()
    return b"".join(cell for _, cell in sorted(by_position.items()))


def _cell(start: str, value: object, place: str) -> str:
    if value is None:
        return f"<{start}/>"
    # A sheet keeps 15 digits of a number.
    if (type(value) is float and math.isfinite(value)) or (type(value) is int and abs(value) < 10**15):
        return f"<{start}><v>{value!r}</v></c>"
    # An inline string is text, whatever it starts with.
    return f'<{start} t="inlineStr"><is><t xml:space="preserve">{escape(_escaped(as_text(value), place))}</t></is></c>'


def _position(letters: bytes) -> int:
    return sum((letter - 64) * 26**power for power, letter in enumerate(reversed(letters))) - 1


def _letters(position: int) -> str:
    return (_letters(position // 26 - 1) if position >= 26 else "") + chr(65 + position % 26)
