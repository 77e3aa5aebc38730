"""A JSON file: an array of objects, or objects one after another. It is read a record at a time."""

from collections.abc import Iterator, Sequence
from itertools import chain, islice
from typing import BinaryIO

from textnorm.core.errors import InputError
from textnorm.io.encodings import legacy_hint
from textnorm.io.lines import RECORD_LIMIT, read_text, too_long
from textnorm.io.tables.base import BadRow, Batch, Record
from textnorm.io.tables.json_lines import SAMPLE_ROWS, JsonLines
from textnorm.io.tables.json_values import DECODER, encoded, skip


class JsonArray(JsonLines):
    """The text of a record starts with the comma and the spaces before it."""

    unit = "record"

    def _first_records(self) -> list[Record | BadRow]:
        records = self._split()
        start = list(islice(records, SAMPLE_ROWS))
        self._records = chain(start, records)
        return start

    def _all_records(self, whole: bool) -> Iterator[Record | BadRow]:
        return self._checked(self._records)

    def _split(self) -> Iterator[Record | BadRow]:
        pieces = read_text(self.path, self.reading.encoding, hint=legacy_hint(self.reading.legacy_encoding))
        text, start, number = "", 0, 1

        def read_more() -> bool:
            """It doubles what is held, so that a long record is parsed only a few times."""
            nonlocal text, start
            parts, size = [text[start:]], 0
            if len(parts[0]) > RECORD_LIMIT:
                raise too_long(self.name, number, "Check that it is valid JSON.", self.unit)
            while size <= len(parts[0]) and (piece := next(pieces, "")):
                parts.append(piece)
                size += len(piece)
            text, start = "".join(parts), 0
            return size > 0

        while not text.strip() and read_more():
            pass
        if not text.strip():
            raise InputError(f"{self.name} is empty. Export it again.")
        if is_array := text.lstrip()[0] == "[":
            start = text.index("[") + 1
            yield Record(0, text[:start])
        while True:
            first = skip(text, start)
            if first == len(text) and read_more():
                continue
            first = skip(text, start)
            is_last = text[first : first + 1] == ("]" if is_array else "")
            if text[start:first].strip() != ("," if is_array and number > 1 and not is_last else ""):
                raise self._damaged(number, "a comma before it is missing or out of place")
            if is_last:
                break
            try:
                value, end = DECODER.raw_decode(text, first)
            except (ValueError, RecursionError) as error:
                cause = getattr(error, "msg", "it is nested too deeply")
                # Only a fault near the end of what is held can be a record that goes on.
                is_open = cause.startswith("Unterminated") or len(text) - getattr(error, "pos", 0) < 16
                if is_open and read_more():
                    continue
                raise self._damaged(number, cause) from None
            if end == len(text) and not isinstance(value, dict) and read_more():
                continue
            if isinstance(value, dict):
                yield Record(number, text[start:end], value)
            else:
                yield BadRow(number, "it is not an object. Write each record as {...}.", encoded(value))
            start, number = end, number + 1
        while len(text[start:].strip()) <= is_array and read_more():
            pass
        if len(text[start:].strip()) > is_array:
            raise self._damaged(number, "more follows the end of the array")
        yield Record(number, text[start:])

    def _damaged(self, number: int, cause: str) -> InputError:
        return InputError(f"{self.place(number)}: it is not JSON ({cause}). Fix it, or export the file again.")

    def write(self, batches: Iterator[Batch], written: Sequence[str], stream: BinaryIO) -> None:
        targets, is_first = {name: self._target(name) for name in written}, True
        for batch in batches:
            pieces = []
            for record, results in batch.results(written):
                text = self._record(record, targets, results)
                if results is not None:
                    # If the records before it were left out, so is its comma.
                    brace = text.index("{")
                    text, is_first = text[:brace].replace(",", "") + text[brace:] if is_first else text, False
                pieces.append(text)
            stream.write("".join(pieces).encode())
