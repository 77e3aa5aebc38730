"""Excel workbooks. Changed cells are patched into a copy, so formulas, formats, charts and other sheets stay."""

import io
import shutil
import warnings
import zipfile
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from datetime import datetime, time
from itertools import chain, islice
from pathlib import Path
from types import ModuleType
from typing import IO, Any, BinaryIO

import polars as pl

from textnorm.core.errors import InputError, MissingExtraError, SettingError, TextnormError, unknown
from textnorm.io.tables.base import HEADER_ROWS, Batch, Header, Record, TableFile, as_text, find_header, in_batches
from textnorm.io.tables.sheet_xml import Changes, patch_sheet, unescaped, write_sheet


def _openpyxl() -> ModuleType:
    try:
        import openpyxl
    except ImportError:
        raise MissingExtraError.of("reading and writing xlsx", "excel") from None
    return openpyxl  # type: ignore[no-any-return]


class Workbook(TableFile):
    unit = "row"

    def open(self) -> None:
        openpyxl = _openpyxl()
        self._file = self.seekable_copy()
        with self._reading():
            stream = self.resources.enter_context(self._file.open("rb"))
            # Unlike load_workbook, the reader also tells which member of the archive holds each sheet.
            reader = openpyxl.reader.excel.ExcelReader(stream, read_only=True, data_only=True)
            reader.read()
            self._members = {sheet.name: link.target for sheet, link in reader.parser.find_sheets()}
            sheets = {sheet.title: sheet for sheet in reader.wb.worksheets}
            if (name := self.reading.sheet) is not None and name not in sheets:
                raise unknown("sheet", name, sheets, f"in {self.name}")
            self._sheet, self._header = self._find([sheets[name]] if name else reader.wb.worksheets)
        self.columns = self._header.names
        self.schema = pl.Schema(dict.fromkeys(self.wanted, pl.String()))

    @contextmanager
    def _reading(self) -> Iterator[None]:
        try:
            with warnings.catch_warnings(action="ignore", category=UserWarning):
                yield
        except TextnormError:
            raise
        except Exception as error:  # openpyxl lets errors of every kind through
            raise InputError(
                f"{self.name} is not a sound xlsx workbook: {error}. Open it and save it as .xlsx."
            ) from None

    def _find(self, sheets: list[Any]) -> tuple[Any, Header]:
        found, errors = [], []
        for sheet in sheets:
            sheet.reset_dimensions()  # what a file says of its size is often wrong
            rows = [
                [as_text(_value(cell)) for cell in row]
                for row in islice(sheet.iter_rows(values_only=True), HEADER_ROWS)
            ]
            try:
                found += (
                    [(sheet, find_header(rows, self.wanted, f"{self.name}, sheet {sheet.title!r}"))] if rows else []
                )
            except SettingError as error:
                errors.append(error)
        if len(found) > 1:
            titles = ", ".join(repr(sheet.title) for sheet, _ in found)
            raise SettingError(f"in {self.name}, the sheets {titles} all have the column. Choose one with --sheet.")
        if not found:
            raise errors[0] if errors else InputError(f"{self.name} is empty. Export it again.")
        return found[0]

    def _records(self) -> Iterator[Record]:
        rows = self._sheet.iter_rows(values_only=True)
        for number, row in enumerate(rows, 1):
            if number > self._header.row + 1 and any(cell is not None for cell in row):
                yield Record(number, "", [_value(cell) for cell in chain(row, [None] * (len(self.columns) - len(row)))])

    def batches(self, whole: bool = False) -> Iterator[Batch]:
        positions = range(len(self.columns)) if whole else self._header.positions
        with self._reading():
            for rows, _ in in_batches(self._records()):
                for row in rows if whole else ():
                    if any(row.values[len(self.columns) :]):
                        raise InputError(f"{self.place(row.line)} has a cell under no header. Give its column a name.")
                columns = {self.columns[n]: [row.values[n] for row in rows] for n in positions}
                yield Batch(pl.DataFrame(columns, dict.fromkeys(columns, pl.String)), [row.line for row in rows], rows)

    def write(self, batches: Iterator[Batch], written: Sequence[str], stream: BinaryIO) -> None:
        added = [name for name in written if name not in self.wanted]
        # New columns go to the right of every cell, whether it has a header or not.
        width = max(map(len, self._sheet.iter_rows(values_only=True)), default=0) if added else 0
        positions = [self.columns.index(name) if name in self.wanted else width + added.index(name) for name in written]

        def changes() -> Iterator[Changes]:
            if added and self._header.row >= 0:
                yield self._header.row + 1, dict(enumerate(added, width))
            for batch in batches:
                for record, results in batch.results(written):
                    new = zip(positions, results or (), strict=False)
                    old = record.values
                    yield record.line, {n: value for n, value in new if value != (old[n] if n < len(old) else None)}

        sheet = self._members[self._sheet.title]
        _copy_workbook(self._file, stream, sheet, lambda old, new: patch_sheet(old, new, changes(), self.name))


def _copy_workbook(
    workbook: Path | BinaryIO, stream: BinaryIO, sheet: str, rewrite: Callable[[IO[bytes], IO[bytes]], None]
) -> None:
    with zipfile.ZipFile(workbook) as source, zipfile.ZipFile(stream, "w", zipfile.ZIP_DEFLATED) as copy:
        for member in source.infolist():
            with (
                source.open(member) as old,
                copy.open(member.filename, "w", force_zip64=member.file_size > 1 << 28) as new,
            ):
                if member.filename == sheet:
                    rewrite(old, new)
                else:
                    shutil.copyfileobj(old, new)


def _value(cell: object) -> str | None:
    """A cell as the text that its value is usually written with."""
    if isinstance(cell, datetime):
        return str(cell.date() if cell.time() == time() else cell)
    if isinstance(cell, str):
        return unescaped(cell)
    return None if cell is None else as_text(cell)


def write_workbook(frames: Iterator[pl.DataFrame], stream: BinaryIO) -> None:
    """A new workbook. Text is always stored as text, even if it starts with =."""
    _openpyxl().Workbook().save(empty := io.BytesIO())
    first = next(frames)
    rows = chain([first.columns], chain.from_iterable(frame.iter_rows() for frame in chain([first], frames)))
    _copy_workbook(empty, stream, "xl/worksheets/sheet1.xml", lambda _, new: write_sheet(rows, new))
