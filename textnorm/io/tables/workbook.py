"""Excel workbooks. Changed cells are patched into a copy, so formulas, formats, charts and other sheets stay."""

import io
import re
import shutil
import warnings
import zipfile
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from datetime import datetime, time
from gzip import GzipFile
from itertools import chain, islice
from pathlib import Path
from types import ModuleType, SimpleNamespace
from typing import IO, Any, BinaryIO, NamedTuple

import polars as pl

from textnorm.core.errors import InputError, MissingExtraError, SettingError, TextnormError, unknown
from textnorm.io.lines import RECORD_LIMIT
from textnorm.io.tables.base import (
    HEADER_ROWS,
    TYPED,
    Batch,
    Header,
    Record,
    TableFile,
    as_text,
    find_header,
    in_batches,
)
from textnorm.io.tables.sheet_xml import (
    Changes,
    formula_cells,
    patch_sheet,
    require_short_records,
    unescaped,
    write_sheet,
)

_STRICT = b"http://purl.oclc.org/ooxml/"


class _Cells(NamedTuple):
    """A row's values. `formulas` says of each whether it has a saved result."""

    values: list[Any]
    formulas: dict[int, bool]
    errors: set[int]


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
            self._archive = reader.archive
            self._check_archive()
            reader.read_strings = lambda: reader.shared_strings.extend(_shared_strings(reader))
            reader.read()
            self._members = {sheet.name: link.target for sheet, link in reader.parser.find_sheets()}
            sheets = {sheet.title: sheet for sheet in reader.wb.worksheets}
            if (name := self.reading.sheet) is not None and name not in sheets:
                raise unknown("sheet", name, sheets, f"in {self.name}")
            self._sheet, self._header = self._find([sheets[name]] if name else reader.wb.worksheets)
        self.columns = self._header.names
        self.schema = pl.Schema(dict.fromkeys(self.wanted, pl.String()))

    def _check_archive(self) -> None:
        for member in self._archive.infolist():
            if member.filename.endswith("workbook.xml"):
                with self._archive.open(member) as start:
                    if re.search(rb"<(\w+:)?workbook\b[^>]*" + re.escape(_STRICT), start.read(4096)):
                        raise InputError(f"{self.name} is a Strict Open XML workbook. Save it as an Excel Workbook.")
            if member.file_size > RECORD_LIMIT and re.search(
                r"(worksheets/[^/]+|sharedStrings)\.xml$", member.filename
            ):
                with self._archive.open(member) as source:
                    require_short_records(source, self.name)

    def detected(self) -> dict[str, str]:
        header = f"row {self._header.row + 1}" if self._header.row >= 0 else "none"
        return super().detected() | {"sheet": repr(self._sheet.title), "header": header}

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
        source = self.resources.enter_context(self._archive.open(self._members[self._sheet.title]))
        with_formulas = formula_cells(source, self.name)
        upcoming, self._empty_rows, gap = next(with_formulas, None), 0, 0
        for number, row in enumerate(self._sheet.iter_rows(), 1):
            formulas: dict[int, bool] = {}
            while upcoming is not None and upcoming[0] <= number:
                formulas, upcoming = upcoming[1] if upcoming[0] == number else {}, next(with_formulas, None)
            values = [cell.value for cell in row] + [None] * (len(self.columns) - len(row))
            if number <= self._header.row + 1:
                continue
            if not formulas and all(value is None for value in values):
                gap += 1
                continue
            self._empty_rows, gap = self._empty_rows + gap, 0
            yield Record(
                number, "", _Cells(values, formulas, {n for n, cell in enumerate(row) if cell.data_type == "e"})
            )

    def batches(self, whole: bool = False) -> Iterator[Batch]:
        positions = range(len(self.columns)) if whole else self._header.positions
        with self._reading():
            for rows, _ in in_batches(self._records()):
                cells: list[_Cells] = [row.values for row in rows]
                for row in rows if whole else ():
                    if any(value not in (None, "") for value in row.values.values[len(self.columns) :]):
                        raise InputError(f"{self.place(row.line)} has a cell under no header. Give its column a name.")
                columns = [each for n in dict.fromkeys(positions) for each in self._columns(n, cells, whole)]
                yield Batch(pl.DataFrame(columns), [row.line for row in rows], rows)
        if whole:
            self.notes["empty rows dropped"] += self._empty_rows
            self.notes["rows above the header dropped"] += max(self._header.row, 0)

    def _columns(self, position: int, rows: list[_Cells], whole: bool) -> Iterator[pl.Series]:
        """Yields a column as text and, if it is read as numbers, the cells that are numbers already."""
        name, values = self.columns[position], [row.values[position] for row in rows]
        formulas = [row.formulas[position] for row in rows if position in row.formulas]
        stays = not whole and name in self.written
        self.notes["formulas left as they are"] += len(formulas) if stays else 0
        self.notes["formulas with no saved result read as empty"] += 0 if stays else formulas.count(False)
        if name in self.wanted:
            self.notes["error cells left as they are"] += sum(position in row.errors for row in rows)
            hides_formulas = stays and name not in self.reading.keys
            values = [
                None if position in row.errors or (hides_formulas and position in row.formulas) else value
                for row, value in zip(rows, values, strict=True)
            ]
        if name in self.reading.numbers:
            yield pl.Series(
                TYPED + name, [v if type(v) in (int, float) else None for v in values], pl.Float64, strict=False
            )
        yield pl.Series(name, list(map(_shown if name in self.wanted else _value, values)), pl.String)

    def converted(self, batch: Batch) -> pl.DataFrame:
        """An error such as #N/A went to no step, and comes back where its column is still text."""
        frame, cells = batch.frame, {record.line: record.values for record in batch.records}
        for name, position in zip(self.wanted, self._header.positions, strict=True):
            if frame[name].dtype == pl.String:
                errors = [cells[n].values[position] if position in cells[n].errors else None for n in batch.lines]
                frame = frame.with_columns(frame[name].fill_null(pl.Series(errors, dtype=pl.String)))
        return frame

    def write(self, batches: Iterator[Batch], written: Sequence[str], stream: BinaryIO) -> None:
        added = [name for name in written if name not in self.wanted]
        # New columns go to the right of every cell, whether it has a header or not.
        width = max(map(len, self._sheet.iter_rows(values_only=True)), default=0) if added else 0
        positions = [self.columns.index(name) if name in self.wanted else width + added.index(name) for name in written]

        def changes() -> Iterator[Changes]:
            if added and self._header.row >= 0:
                yield self._header.row + 1, dict(enumerate(added, width))
            for batch in batches:
                if len(batch.lines) + len(batch.bad_rows) < len(batch.records):
                    raise SettingError(f"rows cannot be dropped from {self.name}. Write the output as CSV or Parquet.")
                for record, results in batch.results(written):
                    old, formulas, errors = record.values
                    new = (
                        pair
                        for pair in zip(positions, results or (), strict=False)
                        if pair[0] not in {*formulas, *errors}
                    )
                    yield record.line, {n: v for n, v in new if v != (_shown(old[n]) if n < len(old) else None)}

        sheet = self._members[self._sheet.title]
        _copy_workbook(self._file, stream, sheet, lambda old, new: patch_sheet(old, new, changes(), self.name))


def _copy_workbook(
    workbook: Path | BinaryIO, stream: BinaryIO, sheet: str, rewrite: Callable[[IO[bytes], IO[bytes]], None]
) -> None:
    # A gzip stream says that it can seek, but cannot go back. zipfile then needs one that only writes.
    target: Any = SimpleNamespace(write=stream.write, flush=stream.flush) if isinstance(stream, GzipFile) else stream
    with zipfile.ZipFile(workbook) as source, zipfile.ZipFile(target, "w", zipfile.ZIP_DEFLATED) as copy:
        for member in source.infolist():
            with (
                source.open(member) as old,
                copy.open(member.filename, "w", force_zip64=member.file_size > 1 << 28) as new,
            ):
                if member.filename == sheet:
                    rewrite(old, new)
                else:
                    shutil.copyfileobj(old, new)


def _shared_strings(reader: Any) -> Iterator[str]:
    """openpyxl's own reader drops the escape of an underscore, after which text could pass for an escape."""
    from openpyxl.cell.text import Text
    from openpyxl.xml.constants import SHARED_STRINGS, SHEET_MAIN_NS
    from openpyxl.xml.functions import iterparse

    if (part := reader.package.find(SHARED_STRINGS)) is not None:
        with reader.archive.open(part.PartName[1:]) as source:
            for _, node in iterparse(source):
                if node.tag == f"{{{SHEET_MAIN_NS}}}si":
                    yield Text.from_tree(node).content
                    node.clear()


def _shown(cell: object) -> str | None:
    """Excel stores 17 digits of a number, and shows at most 15."""
    return _value(float(f"{cell:.15g}") if isinstance(cell, float) else cell)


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
