"""Reads text as blocks of whole lines in UTF-8, each as soon as it arrives."""

import codecs
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from io import BytesIO, FileIO
from itertools import chain
from pathlib import Path
from types import SimpleNamespace
from typing import NamedTuple

from textnorm.core.errors import InputError
from textnorm.core.utf8 import count_line_ends, is_utf8
from textnorm.io import encodings
from textnorm.io.compression import read_signature, unpacking

STANDARD_STREAM = Path("-")
READ_SIZE = 1 << 20
RECORD_LIMIT = 128 << 20


class Block(NamedTuple):
    """Whole lines, not yet checked: `checked` does that, on whichever thread takes the block."""

    data: bytes
    name: str
    first_line: int
    line_count: int
    hint: str
    needs_bom: bool = False  # whether the file had a byte order mark, or was not in UTF-8

    def checked(self) -> bytes:
        if not is_utf8(self.data):
            try:
                self.data.decode()
            except UnicodeDecodeError as error:
                line = self.first_line + count_line_ends(self.data[: error.start])
                raise encodings.undecodable(self.name, line, error, self.hint) from None
        return self.data

    def lines(self) -> list[str]:
        """Returns the lines without their endings. An LF that completes the last block's CR starts none."""
        lines = self.checked().splitlines()
        return [line.decode() for line in lines[len(lines) - self.line_count :]]


def display_name(path: Path) -> str:
    return "standard input" if path == STANDARD_STREAM else str(path)


@contextmanager
def open_input(path: Path) -> Iterator[FileIO]:
    """Unbuffered, so that a read returns whatever a pipe holds."""
    if sys.platform == "win32" and path == STANDARD_STREAM and sys.stdin.isatty():
        # Python's own reader gives a console's text as UTF-8, where its descriptor gives a legacy code page.
        yield sys.stdin.buffer.raw  # type: ignore[union-attr, unused-ignore]
        return
    try:
        stream = FileIO(sys.stdin.fileno(), closefd=False) if path == STANDARD_STREAM else FileIO(path)
    except OSError as error:
        hint = (
            "Name the files in it." if isinstance(error, IsADirectoryError) else "Check the path and its permissions."
        )
        raise InputError(f"cannot read {display_name(path)}: {error.strerror}. {hint}") from None
    with stream:
        yield stream


def too_long(name: str, number: int, hint: str, unit: str = "line") -> InputError:
    return InputError(
        f"{name}, {unit} {number}: one record is over {RECORD_LIMIT >> 20} MiB, which is the limit. {hint}"
    )


def raw_chunks(path: Path, size: int | None = None) -> Iterator[bytes]:
    """Yields a file's bytes in pieces of bounded size, unpacked if it is compressed."""
    size = min(size or READ_SIZE, READ_SIZE)
    with open_input(path) as stream:
        start, compression = read_signature(stream.read)
        if compression is None:
            first = start + stream.read(size - len(start)) if stream.seekable() else start
            yield from filter(None, [first])
            yield from iter(partial(stream.read, size), b"")
            return
        head = BytesIO(start)
        rewound = SimpleNamespace(read=lambda count: head.read(count) or stream.read(count))
        with unpacking(compression, rewound) as unpacked:
            try:
                # `read1` answers a pipe at once, but in pieces too small to be fast on a file.
                yield from iter(partial(unpacked.read if stream.seekable() else unpacked.read1, size), b"")
            except MemoryError:
                raise
            except Exception as error:  # each library has its own class of error
                raise OSError(f"its {compression} data is damaged or cut short ({error})") from None


def read_blocks(path: Path, encoding: str | None = None, *, hint: str, size: int | None = None) -> Iterator[Block]:
    """Line endings are kept, and a byte order mark is dropped. `hint` is the advice for undecodable bytes."""
    name, encoding = display_name(path), encodings.checked_encoding(encoding or encodings.UTF8)
    line = 1
    unfinished: list[bytes] = []
    after_return, unfinished_size = False, 0
    try:
        chunks, encoding, has_bom = encodings.without_bom(raw_chunks(path, size), encoding)
        needs_bom = has_bom or encoding != encodings.UTF8
        for chunk in chunks if encoding == encodings.UTF8 else map(str.encode, codecs.iterdecode(chunks, encoding)):
            # A read can end between CR and LF. That LF ends no second line.
            is_split = after_return and chunk.startswith(b"\n")
            after_return = chunk.endswith(b"\r")
            end = chunk.rfind(b"\n") + 1
            end = chunk.rfind(b"\r", end) + 1 or end
            if end:
                data = b"".join([*unfinished, memoryview(chunk)[:end]])
                unfinished, unfinished_size = [], 0
                count = count_line_ends(data) - is_split
                yield Block(data, name, line - is_split, count, hint, needs_bom)
                line += count
            if end < len(chunk):
                unfinished.append(chunk[end:])
                unfinished_size += len(chunk) - end
                if unfinished_size > RECORD_LIMIT:
                    raise too_long(name, line, "Break it into lines.")
    except UnicodeDecodeError as error:
        before = error.object[: error.start].decode(encoding, "replace").encode(errors="replace")
        line += count_line_ends(before) - (after_return and before.startswith(b"\n"))
        raise encodings.undecodable(name, line, error, "Check the file's encoding, and --encoding.") from None
    except (UnicodeError, OSError) as error:
        raise InputError(f"cannot read {name}, at line {line}: {error}. Check the file and its encoding.") from None
    if unfinished:
        data = b"".join(unfinished)
        unfinished.clear()
        yield Block(data, name, line, 1, hint, needs_bom)


def read_text(path: Path, encoding: str | None = None, *, hint: str) -> Iterator[str]:
    """Yields a file's text in pieces of bounded size, however long its lines are."""
    name, encoding, line = display_name(path), encodings.checked_encoding(encoding or encodings.UTF8), 1
    try:
        chunks, encoding, _ = encodings.without_bom(raw_chunks(path), encoding)
        for piece in codecs.iterdecode(chunks, encoding):
            line += piece.count("\n")
            yield piece
    except UnicodeDecodeError as error:
        raise encodings.undecodable(name, line + error.object[: error.start].count(b"\n"), error, hint) from None
    except (UnicodeError, OSError) as error:
        raise InputError(f"cannot read {name}, at line {line}: {error}. Check the file and its encoding.") from None


def read_lines(
    path: Path, encoding: str | None = None, *, hint: str = encodings.legacy_hint("cp1252")
) -> Iterator[str]:
    return chain.from_iterable(block.lines() for block in read_blocks(path, encoding, hint=hint))
