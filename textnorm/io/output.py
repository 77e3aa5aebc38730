"""Writes a result whole or not at all."""

import glob
import gzip
import os
import shutil
import sys
import zlib
from collections.abc import Iterable, Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext, suppress
from pathlib import Path
from typing import Any, BinaryIO

from textnorm.core.errors import OutputError
from textnorm.io.lines import STANDARD_STREAM


@contextmanager
def open_output(path: Path, inputs: Iterable[Path] = ()) -> Iterator[BinaryIO]:
    """A stream to `path`. A regular file is replaced only once the block has ended without an error.

    A name that ends in .gz is compressed.
    """
    try:
        if path == STANDARD_STREAM:
            _refuse_reading_own_output(inputs)
            yield sys.stdout.buffer
            sys.stdout.buffer.flush()
        elif path.exists() and not path.is_file():
            with path.open("wb") as stream:
                yield stream
        else:
            with replacing(path) as temporary, temporary.open("wb") as stream, _compressed(path, stream) as packed:
                yield packed
    except BrokenPipeError:
        raise
    except OSError as error:
        name = "standard output" if path == STANDARD_STREAM else path
        raise OutputError(
            f"cannot write {name}: {error.strerror}. Check the path, its permissions and the free space."
        ) from None


def _compressed(path: Path, stream: BinaryIO) -> AbstractContextManager[Any]:
    if path.suffix.lower() != ".gz":
        return nullcontext(stream)
    return gzip.GzipFile("", "wb", compresslevel=4, fileobj=stream, mtime=0)


def make_folder(folder: Path) -> None:
    try:
        folder.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise OutputError(f"cannot make the folder {folder}: {error.strerror}. Check --output.") from None


def _partial_name(target: Path) -> str:
    return f".{target.name[:40]}.{zlib.crc32(os.fsencode(target.name)):08x}"


def remove_leftovers(path: Path) -> None:
    """Removes what a killed run had begun to write for this file."""
    for leftover in path.parent.glob(f"{glob.escape(_partial_name(path))}.*.partial"):
        leftover.unlink(missing_ok=True)


@contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """A new file beside `path`, which takes its place and its permissions when the block ends well."""
    target = path.resolve()
    temporary = target.with_name(f"{_partial_name(target)}.{os.urandom(4).hex()}.partial")
    try:
        temporary.touch(mode=0o600 if target.exists() else 0o666, exist_ok=False)
        yield temporary
        with temporary.open("r+b") as written:
            os.fsync(written.fileno())
        if target.exists():
            shutil.copymode(target, temporary)
        temporary.replace(target)
    finally:
        with suppress(OSError):
            temporary.unlink()


def _refuse_reading_own_output(inputs: Iterable[Path]) -> None:
    """`textnorm normalize a.txt >> a.txt` would go on until the disk is full."""
    written = os.fstat(sys.stdout.fileno())
    for path in inputs:
        if path != STANDARD_STREAM and path.is_file() and os.path.samestat(path.stat(), written):
            raise OutputError(f"{path} is both the input and standard output. To replace a file, use -o.")
