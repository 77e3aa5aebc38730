"""The numbered lines of a text file, for the formats that are made of lines."""

from collections import deque
from collections.abc import Callable, Iterator
from itertools import islice
from pathlib import Path

from textnorm.core.utf8 import is_utf8
from textnorm.io.encodings import legacy_hint
from textnorm.io.lines import read_blocks
from textnorm.io.tables.base import BadRow, ReadOptions, Record
from textnorm.io.tables.spans import ScannedBlock

# Takes a block and the number of its first line. Returns its rows, and the bytes and lines that they cover.
Scan = Callable[[bytes, int], tuple[ScannedBlock, int, int] | None]


class TextLines:
    """Yields each line's number, and its text with its ending. Bytes that are not UTF-8 become lone surrogates."""

    def __init__(self, path: Path, reading: ReadOptions) -> None:
        self.needs_bom = False  # whether the file showed its encoding, or was told it
        self.has_bad_bytes = False
        self._hint = legacy_hint(reading.legacy_encoding)
        self._blocks = read_blocks(path, reading.encoding, hint=self._hint)
        self._lines: deque[bytes] = deque()
        self._held, self._number = b"", 0

    def __iter__(self) -> Iterator[tuple[int, str]]:
        while self._lines or self._split(self._next_block()):
            self._number += 1
            yield self._number, self._lines.popleft().decode("utf-8", "surrogateescape")

    def peek(self, count: int) -> list[tuple[int, str]]:
        """Returns the next lines, which stay to be read."""
        while len(self._lines) < count and self._split(self._next_block()):
            pass
        texts = (line.decode("utf-8", "surrogateescape") for line in islice(self._lines, count))
        return list(enumerate(texts, self._number + 1))

    def records(
        self, one_by_one: Iterator[Record | BadRow], scan: Scan, may_scan: Callable[[], bool]
    ) -> Iterator[Record | BadRow]:
        """Yields each regular block as one record. `one_by_one`, which reads these lines, takes the other blocks."""
        has_tried = False
        while True:
            if not (has_tried and self._lines) and may_scan():
                block, has_tried = b"".join(self._lines) or self._next_block(), True
                self._lines.clear()
                if block and (not self.has_bad_bytes or is_utf8(block)) and (found := scan(block, self._number + 1)):
                    yield Record(self._number + 1, "", found[0])
                    self._held, self._number = block[found[1] :] + self._held, self._number + found[2]
                    continue
                self._split(block)
            if (record := next(one_by_one, None)) is None:
                return
            yield record

    def _next_block(self) -> bytes:
        for block in self._blocks:
            self.needs_bom = block.needs_bom
            self.has_bad_bytes = self.has_bad_bytes or not is_utf8(block.data)
            data = self._held + block.data
            # The next block may start with the LF of a last CR.
            end = max(data.rfind(b"\n"), data.rfind(b"\r", 0, -1)) + 1 if data.endswith(b"\r") else len(data)
            self._held = data[end:]
            if end:
                return data[:end]
        data, self._held = self._held, b""
        return data

    def _split(self, block: bytes) -> bool:
        self._lines.extend(block.splitlines(keepends=True))
        return bool(block)

    def fault(self, text: str) -> str | None:
        """Why a record cannot be read, if it holds a bad byte."""
        if self.has_bad_bytes:
            try:
                text.encode()
            except UnicodeEncodeError as error:
                return f"byte 0x{ord(text[error.start]) - 0xDC00:02X} is not valid UTF-8. {self._hint}"
        return None


def split_ending(line: str) -> tuple[str, str]:
    body = line.rstrip("\r\n")
    return body, line[len(body) :]
