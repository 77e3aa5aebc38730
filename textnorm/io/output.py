"""Writes a result whole or not at all."""

import os
import secrets
import shutil
import sys
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import BinaryIO

from textnorm.errors import OutputError
from textnorm.io.lines import STANDARD_STREAM


@contextmanager
def open_output(path: Path, inputs: Iterable[Path] = ()) -> Iterator[BinaryIO]:
    """A stream to `path`. A regular file is replaced only once the block has ended without an error."""
    try:
        if path == STANDARD_STREAM:
            _refuse_reading_own_output(inputs)
            yield sys.stdout.buffer
            sys.stdout.buffer.flush()
        elif path.exists() and not path.is_file():
            with path.open("wb") as stream:
                yield stream
        else:
            with replacing(path) as temporary, temporary.open("wb") as stream:
                yield stream
    except BrokenPipeError:
        raise
    except OSError as error:
        name = "standard output" if path == STANDARD_STREAM else path
        raise OutputError(
            f"cannot write {name}: {error.strerror}. Check the path, its permissions and the free space."
        ) from None


@contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """A new file beside `path`, which takes its place and its permissions when the block ends well."""
    target = path.resolve()
    temporary = target.with_name(f".{target.name[:40]}.{secrets.token_hex(4)}.partial")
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
