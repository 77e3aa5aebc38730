"""What every table format gives."""

import json
import tempfile
from abc import ABC, abstractmethod
from bisect import bisect_right
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from contextlib import ExitStack
from itertools import chain
from pathlib import Path
from typing import Any, BinaryIO, NamedTuple

import numpy as np
import polars as pl

from textnorm.core.errors import InputError, SettingError, unknown
from textnorm.io.compression import read_signature
from textnorm.io.lines import STANDARD_STREAM, display_name, open_input, raw_chunks
from textnorm.io.tables.spans import Numbers, ScannedBlock

BATCH_ROWS = 20_000
BATCH_CHARACTERS = 1 << 22
HEADER_ROWS = 50  # how far down a header is looked for
TYPED = "\1typed "  # starts the name of a batch's column with the cells that the file stores as numbers


class ReadOptions(NamedTuple):
    """What the user said about the input, where None means that it is found out, and what the steps need of it."""

    format: str | None = None
    encoding: str | None = None
    separator: str | None = None
    sheet: str | None = None
    quotes: str | None = "lines"  # how a TSV file that reads both ways is taken. None refuses it.
    legacy_encoding: str = "cp1252"
    numbers: tuple[str, ...] = ()  # the columns that are read as numbers
    keys: tuple[str, ...] = ()  # the columns whose values decide about other columns or rows
    row_groups: range | None = None  # the part of a Parquet file to read


class BadRow(NamedTuple):
    line: int
    cause: str
    record: str


class Record(NamedTuple):
    """A piece of a text file, as it was written. `values` is None where it is no row: a title, a blank line.

    It may also stand for many rows, from `line` on, which `values` then holds in a form of the format's own.
    """

    line: int
    text: str
    values: Any = None


class Carried(ABC):
    """Rows that wait outside the frame, so that the columns which no step reads are never converted."""

    @abstractmethod
    def record_text(self, row: int) -> str: ...


class Batch(NamedTuple):
    """Rows, and the line or row number of each. `records` is all that the file holds there, in order."""

    frame: pl.DataFrame
    lines: Sequence[int]
    records: Sequence[Record] = ()
    bad_rows: Sequence[BadRow] = ()

    @property
    def line_numbers(self) -> Numbers:
        lines = self.lines
        return np.arange(lines.start, lines.stop) if isinstance(lines, range) else np.asarray(lines, np.int64)

    def joined(self, *others: "Batch") -> "Batch":
        frames, *lists = zip(self, *others, strict=True)
        return Batch(pl.concat(frames, how="vertical_relaxed"), *(list(chain(*each)) for each in lists))

    def record_text(self, row: int) -> str:
        line = self.lines[row]
        end = bisect_right(self.records, line, key=lambda record: record.line)
        for record in self.records[max(end - 1, 0) : end]:
            if isinstance(block := record.values, ScannedBlock):
                place = np.searchsorted(block.lines, line)
                return block.data[block.starts[place] : block.ends[place]].decode()
            if record.text or isinstance(record.values, Carried):
                return record.text or record.values.record_text(line - record.line)
        values = {name: value for name, value in self.frame.row(row, named=True).items() if name[:1] != TYPED[0]}
        return json.dumps(values, ensure_ascii=False, default=str)

    def results(self, columns: Sequence[str]) -> Iterator[tuple[Record, tuple[Any, ...] | None]]:
        """Each record that is to be written, with its row's values in `columns` if it is a row."""
        rows: dict[int, tuple[Any, ...]] | None = None
        for record in self.records:
            if record.values is None or isinstance(record.values, ScannedBlock):
                yield record, None
                continue
            if rows is None:
                values = zip(*(self.frame[name].to_list() for name in columns), strict=True)
                rows = dict(zip(self.lines, values, strict=True))
            if record.line in rows:
                yield record, rows[record.line]


class TableFile(ABC):
    """One open file. `schema` gives the columns of its batches, and `columns` the names of all that it has."""

    schema: pl.Schema
    columns: Sequence[str]
    unit = "line"
    separator = ""

    def __init__(
        self, path: Path, format: str, wanted: Sequence[str], reading: ReadOptions, resources: ExitStack
    ) -> None:
        self.path, self.name, self.format = path, display_name(path), format
        self.wanted, self.reading, self.resources = list(wanted), reading, resources
        self.written: Sequence[str] = ()
        self.decimal_marks: dict[str, str] = {}  # of the columns that have been read as numbers
        self.notes: Counter[str] = Counter()  # what was passed over, for the summary
        self.open()

    @abstractmethod
    def open(self) -> None:
        """Finds the columns."""

    @abstractmethod
    def batches(self, whole: bool = False) -> Iterator[Batch]:
        """At least one batch, read once. With `whole`, the frames hold every column."""

    @abstractmethod
    def write(self, batches: Iterator[Batch], written: Sequence[str], stream: BinaryIO) -> None:
        """Writes the file again, with the `written` columns taken from the batches."""

    def converted(self, batch: Batch) -> pl.DataFrame:
        """Returns the rows of a transformed, whole batch for another format."""
        return batch.frame

    def detected(self) -> dict[str, str]:
        """Returns what was found out about the file."""
        return {"format": self.format}

    def place(self, line: int) -> str:
        return f"{self.name}, {self.unit} {line}"

    def seekable_copy(self) -> Path:
        """Returns the file itself, or an unpacked temporary copy of a compressed file or a pipe."""
        if self.path != STANDARD_STREAM and not self.path.is_fifo():
            with open_input(self.path) as stream:
                if read_signature(stream.read)[1] is None:
                    return self.path
        copy = Path(self.resources.enter_context(tempfile.TemporaryDirectory())) / "table"
        try:
            with copy.open("wb") as out:
                out.writelines(raw_chunks(self.path))
        except OSError as error:
            raise InputError(f"cannot unpack {self.name}: {error}. Check the file, and the space in TMPDIR.") from None
        return copy

    def check_outputs(self, written: Sequence[str]) -> None:
        self.written = written
        for name in written:
            if name not in self.wanted and name in self.columns:
                raise SettingError(
                    f"{self.name} has a column {name!r} already, which would be lost. Choose another 'into'."
                )


def folded(name: str) -> str:
    """Column names match whatever their case and spacing."""
    return "".join(name.casefold().replace("_", " ").split())


def find_column(wanted: str, names: Sequence[str], file: str) -> int:
    for key in (str, folded):
        matches = [index for index, name in enumerate(names) if key(name) == key(wanted)]
        if len(matches) > 1:
            raise InputError(f"{file} has {len(matches)} columns named {wanted!r}. Rename all but one.")
        if matches:
            return matches[0]
    raise unknown("column", wanted, names, f"in {file}")


class Header(NamedTuple):
    """Which of a sheet's first rows is the header (-1 for none), all its names, and the wanted ones' positions."""

    row: int
    names: list[str]
    positions: list[int]


def find_header(rows: Sequence[Sequence[str]], wanted: Sequence[str], file: str) -> Header:
    """The row that has every wanted name. Columns named by number, from 1, mean that there is no header."""

    def filled(row: Sequence[str]) -> int:
        return sum(bool(cell.strip()) for cell in row)

    keys = set(map(folded, wanted))
    by_number = bool(wanted) and all(name.isdecimal() and int(name) > 0 for name in wanted)
    matching = [] if by_number else [row for row in rows if keys <= set(map(folded, row)) and filled(row)]
    best = matching[0] if matching else max(rows, key=filled, default=[])
    # A title may hold the names too. A later row then reaches further, and no row above it is as full.
    for row in matching[1:]:
        if _extent(row) > _extent(best) and filled(row) > max(map(filled, rows[: list(rows).index(row)])):
            best = row
    if by_number:
        width = len(
            max(rows, key=lambda row: sum(len(other) == len(row) for other in rows if filled(other)), default=wanted)
        )
        names = [str(number) for number in range(1, width + 1)]
    else:
        names = [name.strip() for name in best]
    if not matching and not by_number:
        if not wanted:
            raise InputError(f"{file} is empty. Export it again.")
        missing = next((name for name in wanted if folded(name) not in map(folded, names)), wanted[0])
        error = unknown("column", missing, [name[:40] for name in names[:40]], f"in {file}")
        raise SettingError(f"{error} If the file has no header, name the column by its number, from 1.")
    positions = [find_column(name, names, file) for name in wanted]
    for name, position in zip(wanted, positions, strict=True):
        names[position] = name
    return Header(-1 if by_number else list(rows).index(best), _distinct(names, positions), positions)


def _extent(row: Sequence[str]) -> int:
    return max((number for number, cell in enumerate(row, 1) if cell.strip()), default=0)


def _distinct(names: list[str], keep: list[int]) -> list[str]:
    """A frame needs a name of its own for each column."""
    seen = {names[position] for position in keep}
    for position, name in enumerate(names):
        if position not in keep:
            while not name or name in seen:
                name = f"{name}_{position + 1}"
            seen.add(name)
            names[position] = name
    return names


def in_batches(items: Iterable[Record | BadRow]) -> Iterator[tuple[list[Record], list[BadRow]]]:
    """Groups of bounded size. There is always at least one, and a scanned block is the only rows of its group."""
    records: list[Record] = []
    bad_rows: list[BadRow] = []
    size = count = 0
    for item in items:
        is_block = isinstance(item, Record) and isinstance(item.values, ScannedBlock)
        if count >= BATCH_ROWS or size >= BATCH_CHARACTERS or (is_block and any(r.values is not None for r in records)):
            yield records, bad_rows
            records, bad_rows, size, count = [], [], 0, 0
        if isinstance(item, BadRow):
            bad_rows.append(item)
            size += len(item.record)
        else:
            records.append(item)
            size += len(item.text)
        count += BATCH_ROWS if is_block else 1
    yield records, bad_rows


def scanned_batch(records: list[Record], bad_rows: list[BadRow]) -> Batch | None:
    """Returns the batch of a group that ends in a scanned block, and None for any other group."""
    if not records or not isinstance(block := records[-1].values, ScannedBlock):
        return None
    first, last = int(block.lines[0]), int(block.lines[-1])
    lines = range(first, last + 1) if last - first < len(block.lines) else block.lines.tolist()
    return Batch(block.frame, lines, records, bad_rows)


def only_numbers_and_times(schema: pl.Schema) -> bool:
    return all(each.is_numeric() or each.is_temporal() for each in schema.dtypes())


def as_text(value: object) -> str:
    """A value for a format that holds only text."""
    if value is None or isinstance(value, str):
        return value or ""
    return json.dumps(value, ensure_ascii=False, default=str) if isinstance(value, list | dict | bool) else str(value)
