"""Reads text as blocks of whole lines in UTF-8, each as soon as it arrives."""

import codecs
import sys
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from functools import partial
from io import FileIO
from pathlib import Path
from typing import NamedTuple

from textnorm.errors import InputError
from textnorm.io import encodings
from textnorm.io._utf8 import count_line_ends, is_utf8

STANDARD_STREAM = Path("-")
READ_SIZE = 1 << 19


class Block(NamedTuple):
    """Whole lines, not yet checked: `checked` does that, on whichever thread takes the block."""

    data: bytes
    name: str
    first_line: int
    remedy: str

    def checked(self) -> bytes:
        if not is_utf8(self.data):
            try:
                self.data.decode()
            except UnicodeDecodeError as error:
                line = self.first_line + count_line_ends(self.data[: error.start])
                raise encodings.undecodable(self.name, line, error, self.remedy) from None
        return self.data


def display_name(path: Path) -> str:
    return "standard input" if path == STANDARD_STREAM else str(path)


@contextmanager
def open_input(path: Path) -> Iterator[FileIO]:
    """Unbuffered, so that a read returns whatever a pipe holds."""
    try:
        stream = FileIO(sys.stdin.fileno(), closefd=False) if path == STANDARD_STREAM else FileIO(path)
    except OSError as error:
        remedy = "Name the files in it." if path.is_dir() else "Check the path and its permissions."
        raise InputError(f"cannot read {display_name(path)}: {error.strerror}. {remedy}") from None
    with stream:
        yield stream


def split_lines(blocks: Iterable[bytes]) -> Iterator[str]:
    """The lines of successive blocks, without their endings."""
    after_return = False
    for block in blocks:
        for line in block.removeprefix(b"\n" if after_return else b"").splitlines():
            yield line.decode()
        after_return = block.endswith(b"\r")


def read_blocks(path: Path, encoding: str | None = None, *, remedy: str) -> Iterator[Block]:
    """Line endings are kept, and a byte order mark is dropped. `remedy` is the advice for undecodable bytes."""
    name = display_name(path)
    line = 1
    unfinished: list[bytes] = []
    after_return = False
    try:
        for chunk in _utf8_chunks(path, encoding):
            # A read can end between CR and LF. That LF ends no second line.
            line -= after_return and chunk.startswith(b"\n")
            after_return = chunk.endswith(b"\r")
            end = chunk.rfind(b"\n") + 1
            end = chunk.rfind(b"\r", end) + 1 or end
            if end:
                data = b"".join([*unfinished, memoryview(chunk)[:end]])
                unfinished.clear()
                yield Block(data, name, line, remedy)
                line += count_line_ends(data)
            if end < len(chunk):
                unfinished.append(chunk[end:])
    except UnicodeDecodeError as error:
        raise encodings.undecodable(name, line, error, "Check the file's encoding, and --encoding.") from None
    except (UnicodeError, OSError) as error:
        raise InputError(f"cannot read {name}, at line {line}: {error}. Check the file and its encoding.") from None
    if unfinished:
        data = b"".join(unfinished)
        unfinished.clear()
        yield Block(data, name, line, remedy)


def _utf8_chunks(path: Path, encoding: str | None) -> Iterator[bytes]:
    with open_input(path) as stream:
        read = partial(stream.read, READ_SIZE)
        chunk = read()
        while chunk and encodings.may_start_mark(chunk) and (more := read()):
            chunk += more
        if not chunk:
            return
        encoding, mark_size = encodings.detect(chunk, display_name(path), encoding)
        decoder = None if encoding == encodings.UTF8 else codecs.getincrementaldecoder(encoding)()
        chunk = chunk[mark_size:] or read()
        while chunk:
            yield from [chunk] if decoder is None else _transcoded(decoder, chunk)
            chunk = read()
        if decoder is not None:
            yield decoder.decode(b"", final=True).encode()


def _transcoded(decoder: codecs.IncrementalDecoder, chunk: bytes) -> Iterator[bytes]:
    """Yields the good text before a bad byte first, so that the error can name the right line."""
    state = decoder.getstate()
    try:
        text = decoder.decode(chunk)
    except UnicodeDecodeError as error:
        decoder.setstate(state)
        yield decoder.decode(chunk[: max(len(chunk) - len(error.object) + error.start, 0)]).encode()
        raise
    if text:
        yield text.encode()
