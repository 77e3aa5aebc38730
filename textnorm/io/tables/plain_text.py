"""A text file as a table of one column, a row for each line."""

from collections.abc import Iterator, Sequence
from typing import BinaryIO

import polars as pl

from textnorm.core.errors import InputError, SettingError
from textnorm.io.tables.base import BadRow, Batch, Record, TableFile, as_text, in_batches
from textnorm.io.tables.text_lines import TextLines, split_ending


class PlainText(TableFile):
    def open(self) -> None:
        self.wanted = self.wanted or ["text"]
        if len(self.wanted) > 1:
            raise SettingError(f"{self.name} is plain text, which has one column. If it is a table, pass --format csv.")
        self.columns, self.schema = self.wanted, pl.Schema({self.wanted[0]: pl.String()})

    def _records(self) -> Iterator[Record | BadRow]:
        lines = TextLines(self.path, self.reading)
        for number, line in lines:
            body, ending = split_ending(line)
            if fault := lines.fault(line):
                yield BadRow(number, fault, line)
                yield Record(number, ending)
            else:
                yield Record(number, line, body)

    def batches(self, whole: bool = False) -> Iterator[Batch]:
        for records, bad_rows in in_batches(self._records()):
            rows = [record for record in records if record.values is not None]
            frame = pl.DataFrame([[row.values for row in rows]], self.schema, orient="col")
            yield Batch(frame, [row.line for row in rows], records, bad_rows)

    def write(self, batches: Iterator[Batch], written: Sequence[str], stream: BinaryIO) -> None:
        """A rejected line leaves an empty one, so that the others keep their numbers."""
        for batch in batches:
            stream.write(self._lines(batch, written[-1]))

    def _lines(self, batch: Batch, column: str) -> bytes:
        results = dict(zip(batch.lines, map(as_text, batch.frame[column].to_list()), strict=True))
        for line, text in results.items():
            if "\n" in text or "\r" in text:
                raise InputError(f"{self.place(line)}: the result holds a line break. Write to a .jsonl file instead.")
        rejected = {row.line for row in batch.bad_rows}
        kept = (record for record in batch.records if record.line in results or record.line in rejected)
        return "".join(results.get(record.line, "") + split_ending(record.text)[1] for record in kept).encode()
