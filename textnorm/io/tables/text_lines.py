"""The numbered lines of a text file, for the formats that are made of lines."""

from collections.abc import Iterator
from pathlib import Path

from textnorm.io._utf8 import is_utf8
from textnorm.io.encodings import legacy_hint
from textnorm.io.lines import read_blocks
from textnorm.io.tables.base import ReadOptions


class TextLines:
    """Yields each line's number, and its text with its ending. Bytes that are not UTF-8 become lone surrogates."""

    def __init__(self, path: Path, reading: ReadOptions) -> None:
        self.needs_bom = False  # whether the file showed its encoding, or was told it
        self.has_bad_bytes = False
        self._hint = legacy_hint(reading.legacy_encoding)
        self._blocks = read_blocks(path, reading.encoding, hint=self._hint)

    def __iter__(self) -> Iterator[tuple[int, str]]:
        number, held = 0, b""
        for block in self._blocks:
            self.needs_bom = block.needs_bom
            self.has_bad_bytes |= not is_utf8(block.data)
            lines = (held + block.data).splitlines(keepends=True)
            # The next block may start with the LF of this CR.
            held = lines.pop() if lines[-1].endswith(b"\r") else b""
            for line in lines:
                number += 1
                yield number, line.decode("utf-8", "surrogateescape")
        if held:
            yield number + 1, held.decode("utf-8", "surrogateescape")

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
