"""CSV and TSV. Only the fields that changed are written anew; all else is copied as it stands."""

import re
from collections.abc import Iterator, Sequence
from functools import partial
from itertools import repeat
from typing import BinaryIO

import numpy as np
import polars as pl

from textnorm.core.errors import InputError, SettingError, unknown
from textnorm.io.tables._scanning import scan_delimited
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
    scanned_batch,
)
from textnorm.io.tables.fields import Splitter, quoted, quoted_column, unquoted, unquoted_column
from textnorm.io.tables.numbers import decimal_mark
from textnorm.io.tables.spans import ColumnSpans, Numbers, Replacements, ScannedBlock, changed, cut
from textnorm.io.tables.text_lines import TextLines, split_ending

_SEPARATORS = ",;\t|"
_DECLARED = re.compile(r'"?sep=(.)"?\s*', re.IGNORECASE)


class Delimited(TableFile):
    def open(self) -> None:
        self._source = TextLines(self.path, self.reading)
        if self.reading.quotes not in (None, "csv", "text", "lines"):
            raise unknown("--quotes", self.reading.quotes, ("csv", "text"))
        self._start = start = self._source.peek(2 * HEADER_ROWS)
        self._unquoted = str if self.reading.quotes == "text" else unquoted
        if not any(text.strip() for _, text in start):
            raise InputError(f"{self.name} is empty. Export it again.")
        self.separator, self._header, self._header_line = self._layout(start)
        self.columns = self._header.names
        self.schema = pl.Schema(dict.fromkeys(self.wanted, pl.String()))

    def detected(self) -> dict[str, str]:
        header = f"line {self._header_line}" if self._header_line else "none"
        return super().detected() | {"separator": repr(self.separator), "header": header}

    def _layout(self, start: list[tuple[int, str]]) -> tuple[str, Header, int]:
        """The separator under which most lines have as many fields as the header, and there are most of those."""
        given = {"tab": "\t", "\\t": "\t"}.get(self.reading.separator or "", self.reading.separator)
        if given is not None and (len(given) != 1 or given in '"\r\n'):
            raise SettingError(f"the separator {given!r} must be one character, or the word tab.")
        declared = _DECLARED.fullmatch(start[0][1])
        usual = "\t" if self.format == "tsv" else ","
        layouts, failures = [], []
        for separator in dict.fromkeys(given or (declared[1] if declared else usual + _SEPARATORS)):
            splitter = Splitter(start, separator, self.name, quotes=self.reading.quotes or "lines")
            records = [each for each in splitter if isinstance(each, Record)]
            rows = [list(map(self._unquoted, record.values)) for record in records[:HEADER_ROWS]]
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

    def _records(self, splitter: Splitter) -> Iterator[Record | BadRow]:
        width, separator = len(self.columns), self.separator
        for record in splitter:
            self._is_past_header = record.line >= self._header_line
            if isinstance(record, BadRow):
                yield record
            elif fault := self._source.fault(record.text):
                if record.line <= self._header_line:
                    raise InputError(f"{self.place(record.line)}: {fault}")
                yield BadRow(record.line, fault, record.text)
            elif record.line <= self._header_line or self._is_empty(record):
                self._empty_rows += record.line > self._header_line
                self._titles += record.line < self._header_line and bool(record.text.strip())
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

    def _is_empty(self, record: Record) -> bool:
        """In a table of one column, "" is how a row with an empty value is written."""
        is_value = len(self.columns) == 1 and '"' in record.text
        return not is_value and not record.text.strip(f'{self.separator} "\r\n')

    def _scan(self, positions: Sequence[int], data: bytes, line: int) -> tuple[ScannedBlock, int, int] | None:
        if not self.separator.isascii() or not positions or (self.reading.quotes == "text" and b'"' in data):
            return None
        slots = np.full(len(self.columns), -1, np.int64)
        slots[list(positions)] = range(len(positions))
        is_lax = self.separator not in ",;" and self.reading.quotes != "csv"
        if (found := scan_delimited(data, ord(self.separator), len(slots), slots, is_lax)) is None:
            return None
        rows, size, line_count = found
        lines, starts, tails, ends, *bounds = np.ascontiguousarray(rows.T)
        columns, numbers = {}, np.arange(len(rows))
        for position, first, last in zip(positions, bounds[::2], bounds[1::2], strict=True):
            fields = cut(data, first, last)
            columns[self.columns[position]] = ColumnSpans(first, last, fields, unquoted_column(fields), numbers)
        frame = pl.DataFrame({name: spans.values for name, spans in columns.items()})
        return ScannedBlock(data[:size], lines + line, starts, tails, ends, columns, frame), size, line_count

    def batches(self, whole: bool = False) -> Iterator[Batch]:
        positions = range(len(self.columns)) if whole else list(dict.fromkeys(self._header.positions))
        splitter = Splitter(self._source, self.separator, self.name, len(self.columns), self.reading.quotes)
        self._is_past_header, self._empty_rows, self._titles = not self._header_line, 0, 0
        items = self._source.records(
            self._records(splitter),
            partial(self._scan, positions),
            lambda: self._is_past_header and not splitter.is_ahead,
        )
        for records, bad_rows in in_batches(items):
            if batch := scanned_batch(records, bad_rows):
                yield batch
                continue
            rows = [record for record in records if record.values is not None]
            columns = {self.columns[n]: [self._unquoted(row.values[n]) for row in rows] for n in positions}
            yield Batch(
                pl.DataFrame(columns, dict.fromkeys(columns, pl.String)), [row.line for row in rows], records, bad_rows
            )
        if whole:
            self.notes.update({"empty rows dropped": self._empty_rows, "rows above the header dropped": self._titles})

    def _first_cells(self, position: int | None = None) -> pl.Series:
        records = Splitter(self._start[self._header_line :], self.separator, self.name)
        rows = [each.values for each in records if isinstance(each, Record) and not self._source.fault(each.text)]
        cells = [cell for row in rows for cell in (row if position is None else row[position : position + 1])]
        return pl.Series(list(map(unquoted, cells)), dtype=pl.String)

    def _as_texts(self, column: pl.Series, mark: str) -> pl.Series:
        """Numbers are written with the mark that their column shows, or else as the file has them."""
        if column.dtype == pl.String:
            return column
        texts = pl.Series(column.name, [as_text(value) for value in column.to_list()], pl.String)
        is_comma = column.dtype.is_float() and mark == ","
        return texts.str.replace(".", ",", literal=True) if is_comma else texts

    def write(self, batches: Iterator[Batch], written: Sequence[str], stream: BinaryIO) -> None:
        added = [name for name in written if name not in self.wanted]
        kept = [name for name in written if name in self.wanted]
        positions = [self.columns.index(name) for name in kept]
        own = {
            name: decimal_mark(self._first_cells(n), self.separator) for name, n in zip(kept, positions, strict=True)
        }
        marks = {name: own.get(name) or decimal_mark(self._first_cells(), self.separator) for name in kept + added}
        # Excel takes a file with no mark for a legacy one.
        stream.write(b"\xef\xbb\xbf" if self._source.needs_bom else b"")
        for batch in batches:
            # Where the first lines show no mark, the one that the numbers were read by is taken.
            read_by = self.decimal_marks if self.separator != "," else {}
            marks = {name: mark or read_by.get(name, "") for name, mark in marks.items()}
            texts = pl.DataFrame(
                [self._as_texts(batch.frame[name], mark).fill_null("") for name, mark in marks.items()]
            )
            pieces: list[bytes] = []
            for record, results in batch._replace(frame=texts).results(kept + added):
                if isinstance(record.values, ScannedBlock):
                    pieces.append(self._block(record.values, texts, batch, added))
                else:
                    pieces.append(self._line(record, results, positions, added).encode())
            stream.write(b"".join(pieces))

    def _line(self, record: Record, results: Sequence[str] | None, positions: list[int], added: list[str]) -> str:
        separator, width = self.separator, len(self.columns)
        body, ending = split_ending(record.text)
        if results is not None:
            fields = list(record.values)
            for position, value in zip(positions, results, strict=False):
                if value != self._unquoted(fields[position]):
                    fields[position] = self._quoted(value, fields[position], record.line)
            # Where quotes are plain text, as in LJSpeech, they stay so in a new column.
            like = record.values[self._header.positions[0]] if separator in "\t|" else ""
            fields[width:width] = [self._quoted(value, like, record.line) for value in results[len(positions) :]]
            body = separator.join(fields) or '""'
        elif record.line == self._header_line:
            body = separator.join([body, *(quoted(name, separator) for name in added)])
        elif record.line > self._header_line and body.count(separator) + 1 == width > 1:
            body += separator * len(added)
        return body + ending

    def _quoted(self, value: str, like: str, line: int) -> str:
        if self.reading.quotes != "text":
            return quoted(value, self.separator, like if self.reading.quotes != "csv" or unquoted(like) != like else "")
        if self.separator in value or "\n" in value or "\r" in value:
            raise InputError(f"{self.place(line)}: the result needs quotes. Leave out --quotes text, or write .jsonl.")
        return value

    def _block(self, block: ScannedBlock, texts: pl.DataFrame, batch: Batch, added: list[str]) -> bytes:
        frame, kept = block.results(texts, batch.line_numbers)
        changes = []
        for column in frame:
            if column.name in added:
                first = block.columns[self.wanted[0]].written.filter(kept) if self.separator in "\t|" else None
                fields = self.separator + self._quoted_column(column, first, block.lines[kept])
                changes.append(Replacements(block.tails[kept], block.tails[kept], fields))
                continue
            spans = block.columns[column.name]
            places, values = changed(spans, kept, column)
            fields = self._quoted_column(values, spans.written.gather(places), block.lines[places])
            if len(self.columns) == 1 and not added:
                fields = fields.replace("", '""')  # an empty line would be no row
            changes.append(Replacements(spans.starts[places], spans.ends[places], fields))
        return block.spliced(kept, changes)

    def _quoted_column(self, values: pl.Series, like: pl.Series | None, lines: Numbers) -> pl.Series:
        if self.reading.quotes == "text":
            return pl.Series(list(map(self._quoted, values, repeat(""), lines)), dtype=pl.String)
        if like is not None and self.reading.quotes == "csv":
            like = like.str.head(1)
        return quoted_column(values, self.separator, like)
