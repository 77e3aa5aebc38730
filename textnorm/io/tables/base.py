"""What every table format gives."""

import json
import tempfile
from abc import ABC, abstractmethod
from bisect import bisect_left
from collections.abc import Iterable, Iterator, Sequence
from contextlib import ExitStack
from itertools import chain
from pathlib import Path
from typing import Any, BinaryIO, NamedTuple

import polars as pl

from textnorm.core.errors import InputError, SettingError, unknown
from textnorm.io.lines import GZIP_SIGNATURE, STANDARD_STREAM, display_name, open_input, raw_chunks

BATCH_ROWS = 20_000
BATCH_CHARACTERS = 1 << 22
HEADER_ROWS = 50  # how far down a header is looked for


class ReadOptions(NamedTuple):
    """What the user said about the input. None means that it is found out."""

    format: str | None = None
    encoding: str | None = None
    separator: str | None = None
    sheet: str | None = None
    legacy_encoding: str = "cp1252"


class BadRow(NamedTuple):
    line: int
    cause: str
    record: str


class Record(NamedTuple):
    """A piece of a text file, as it was written. `values` is None where it is no row: a title, a blank line."""

    line: int
    text: str
    values: Any = None


class Batch(NamedTuple):
    """Rows, and the line or row number of each. `records` is all that the file holds there, in order."""

    frame: pl.DataFrame
    lines: Sequence[int]
    records: Sequence[Record] = ()
    bad_rows: Sequence[BadRow] = ()

    def halves(self) -> tuple["Batch", "Batch"]:
        middle = len(self.lines) // 2
        cut = bisect_left(self.records, self.lines[middle], key=lambda record: record.line)
        first = Batch(self.frame[:middle], self.lines[:middle], self.records[:cut], self.bad_rows)
        return first, Batch(self.frame[middle:], self.lines[middle:], self.records[cut:])

    def joined(self, *others: "Batch") -> "Batch":
        frames, *lists = zip(self, *others, strict=True)
        return Batch(pl.concat(frames, how="vertical_relaxed"), *(list(chain(*each)) for each in lists))

    def record_text(self, row: int) -> str:
        texts = (record.text for record in self.records if record.line == self.lines[row])
        return next(texts, None) or json.dumps(self.frame.row(row, named=True), ensure_ascii=False, default=str)

    def results(self, columns: Sequence[str]) -> Iterator[tuple[Record, tuple[Any, ...] | None]]:
        """Each record that is to be written, with its row's values in `columns` if it is a row."""
        rows = dict(zip(self.lines, zip(*(self.frame[name].to_list() for name in columns), strict=True), strict=True))
        for record in self.records:
            if record.values is None or record.line in rows:
                yield record, rows.get(record.line)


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

    def place(self, line: int) -> str:
        return f"{self.name}, {self.unit} {line}"

    def seekable_copy(self) -> Path:
        """Returns the file itself, or an unpacked temporary copy of a gzip file or a pipe."""
        if self.path != STANDARD_STREAM and not self.path.is_fifo():
            with open_input(self.path) as stream:
                if not stream.read(2).startswith(GZIP_SIGNATURE):
                    return self.path
        copy = Path(self.resources.enter_context(tempfile.TemporaryDirectory())) / "table"
        try:
            with copy.open("wb") as out:
                out.writelines(raw_chunks(self.path))
        except OSError as error:
            raise InputError(f"cannot unpack {self.name}: {error}. Check the file, and the space in TMPDIR.") from None
        return copy

    def check_outputs(self, written: Sequence[str]) -> None:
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
    """The fullest row that has every wanted name. Columns named by number, from 1, mean that there is no header."""

    def filled(row: Sequence[str]) -> int:
        return sum(bool(cell.strip()) for cell in row)

    keys = set(map(folded, wanted))
    by_number = all(name.isdecimal() and int(name) > 0 for name in wanted)
    matching = [] if by_number else [row for row in rows if keys <= set(map(folded, row))]
    best = max(matching or rows, key=filled, default=[])
    if by_number:
        width = len(
            max(rows, key=lambda row: sum(len(other) == len(row) for other in rows if filled(other)), default=wanted)
        )
        names = [str(number) for number in range(1, width + 1)]
    else:
        names = [name.strip() for name in best]
    if not matching and not by_number:
        missing = next((name for name in wanted if folded(name) not in map(folded, names)), wanted[0])
        error = unknown("column", missing, [name[:40] for name in names[:40]], f"in {file}")
        raise SettingError(f"{error} If the file has no header, name the column by its number, from 1.")
    positions = [find_column(name, names, file) for name in wanted]
    for name, position in zip(wanted, positions, strict=True):
        names[position] = name
    return Header(-1 if by_number else list(rows).index(best), _distinct(names, positions), positions)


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
    """Groups of bounded size. There is always at least one."""
    records: list[Record] = []
    bad_rows: list[BadRow] = []
    size = count = 0
    for item in items:
        if count >= BATCH_ROWS or size >= BATCH_CHARACTERS:
            yield records, bad_rows
            records, bad_rows, size, count = [], [], 0, 0
        if isinstance(item, BadRow):
            bad_rows.append(item)
            size += len(item.record)
        else:
            records.append(item)
            size += len(item.text)
        count += 1
    yield records, bad_rows


def only_numbers_and_times(schema: pl.Schema) -> bool:
    return all(each.is_numeric() or each.is_temporal() for each in schema.dtypes())


def as_text(value: object) -> str:
    """A value for a format that holds only text."""
    if value is None or isinstance(value, str):
        return value or ""
    return json.dumps(value, ensure_ascii=False, default=str) if isinstance(value, list | dict | bool) else str(value)
