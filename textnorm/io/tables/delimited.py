"""CSV and TSV. Only the fields that changed are written anew; all else is copied as it stands."""

import re
from collections.abc import Iterator, Sequence
from itertools import chain, islice
from typing import BinaryIO

import polars as pl

from textnorm.core.errors import InputError, SettingError
from textnorm.io.tables.base import (
    HEADER_ROWS,
    BadRow,
    Batch,
    Header,
    Record,
    TableFile,
    as_text,
    find_header,
    in_batches,
)
from textnorm.io.tables.fields import Splitter, quoted, unquoted
from textnorm.io.tables.numbers import decimal_mark
from textnorm.io.tables.text_lines import TextLines, split_ending

_SEPARATORS = ",;\t|"
_DECLARED = re.compile(r'"?sep=(.)"?\s*', re.IGNORECASE)


class Delimited(TableFile):
    def open(self) -> None:
        self._source = TextLines(self.path, self.reading)
        lines = iter(self._source)
        start = list(islice(lines, 2 * HEADER_ROWS))
        self._lines = chain(start, lines)
        if not any(text.strip() for _, text in start):
            raise InputError(f"{self.name} is empty. Export it again.")
        self.separator, self._header, self._header_line = self._layout(start)
        self.columns = self._header.names
        self.schema = pl.Schema(dict.fromkeys(self.wanted, pl.String()))

    def _layout(self, start: list[tuple[int, str]]) -> tuple[str, Header, int]:
        """The separator under which most lines have as many fields as the header, and there are most of those."""
        given = {"tab": "\t", "\\t": "\t"}.get(self.reading.separator or "", self.reading.separator)
        if given is not None and (len(given) != 1 or given in '"\r\n'):
            raise SettingError(f"the separator {given!r} must be one character, or the word tab.")
        declared = _DECLARED.fullmatch(start[0][1])
        usual = "\t" if self.format == "tsv" else ","
        layouts, failures = [], []
        for separator in dict.fromkeys(given or (declared[1] if declared else usual + _SEPARATORS)):
            records = [each for each in Splitter(start, separator, self.name) if isinstance(each, Record)]
            rows = [list(map(unquoted, record.values)) for record in records[:HEADER_ROWS]]
            try:
                header = find_header(rows, self.wanted, self.name)
            except SettingError as error:
                failures.append((max(map(len, rows[:3]), default=0), error))
                continue
            width = len(header.names)
            fitting = sum(len(row) == width for row in rows[max(header.row, 0) :]) / max(len(rows), 1)
            # With no header to go by, a tab or a bar is a likelier separator than a comma, which text is full of.
            rank = (width > 1, round(fitting, 1), header.row < 0 and separator in "\t|", width)
            layouts.append((rank, separator, header, records[header.row].line if header.row >= 0 else 0))
        if not layouts:
            for number, text in start[:HEADER_ROWS]:
                if fault := self._source.fault(text):
                    raise InputError(f"{self.place(number)}: {fault}")
            raise max(failures, key=lambda failure: failure[0])[1]
        return max(layouts, key=lambda layout: layout[0])[1:]

    def _records(self) -> Iterator[Record | BadRow]:
        width, separator = len(self.columns), self.separator
        for record in Splitter(self._lines, separator, self.name, width):
            if isinstance(record, BadRow):
                yield record
            elif fault := self._source.fault(record.text):
                if record.line <= self._header_line:
                    raise InputError(f"{self.place(record.line)}: {fault}")
                yield BadRow(record.line, fault, record.text)
            elif record.line <= self._header_line or not record.text.strip(f'{separator} "\r\n'):
                yield Record(record.line, record.text)
            elif width == 1 and len(record.values) > 1:
                yield record._replace(values=[separator.join(record.values)])
            elif len(record.values) == width or (
                len(record.values) > width and not "".join(record.values[width:]).strip()
            ):
                yield record
            else:
                cause = f"it has {len(record.values)} fields, and the table {width}."
                yield BadRow(record.line, f"{cause} Quote any field that holds {separator!r}.", record.text)

    def batches(self, whole: bool = False) -> Iterator[Batch]:
        positions = range(len(self.columns)) if whole else self._header.positions
        for records, bad_rows in in_batches(self._records()):
            rows = [record for record in records if record.values is not None]
            columns = {self.columns[n]: [unquoted(row.values[n]) for row in rows] for n in positions}
            yield Batch(
                pl.DataFrame(columns, dict.fromkeys(columns, pl.String)), [row.line for row in rows], records, bad_rows
            )

    def _decimal_mark(self, batch: Batch) -> str:
        """Numbers are written as the file has them."""
        rows = [record.values for record in batch.records if record.values is not None][:1000]
        cells = pl.Series([unquoted(cell) for row in rows for cell in row], dtype=pl.String)
        return (decimal_mark([cells], self.separator) or ".") if rows else ""

    def write(self, batches: Iterator[Batch], written: Sequence[str], stream: BinaryIO) -> None:
        separator, width = self.separator, len(self.columns)
        added = [name for name in written if name not in self.wanted]
        kept = [name for name in written if name in self.wanted]
        positions = [self.columns.index(name) for name in kept]
        # Excel takes a file with no mark for a legacy one.
        stream.write(b"\xef\xbb\xbf" if self._source.needs_bom else b"")
        mark = ""
        for batch in batches:
            floats = [name for name in written if batch.frame[name].dtype.is_float()]
            if floats and (mark := mark or self._decimal_mark(batch)) == ",":
                commas = (batch.frame[name].cast(pl.String).str.replace(".", ",", literal=True) for name in floats)
                batch = batch._replace(frame=batch.frame.with_columns(commas))
            pieces: list[str] = []
            for record, results in batch.results(kept + added):
                body, ending = split_ending(record.text)
                if results is not None:
                    fields = list(record.values)
                    for position, value in zip(positions, results, strict=False):
                        if value != fields[position] and value != unquoted(fields[position]):
                            fields[position] = quoted(as_text(value), separator, fields[position])
                    if added:
                        # Where quotes are plain text, as in LJSpeech, they stay so in a new column.
                        like = record.values[self._header.positions[0]] if separator in "\t|" else ""
                        fields[width:width] = [
                            quoted(as_text(value), separator, like) for value in results[len(kept) :]
                        ]
                    body = separator.join(fields)
                elif record.line == self._header_line:
                    body = separator.join([body, *(quoted(name, separator) for name in added)])
                pieces += body, ending
            stream.write("".join(pieces).encode())
