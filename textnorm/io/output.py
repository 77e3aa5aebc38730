"""Writes a result whole or not at all."""

import errno
import glob
import os
import stat
import sys
import zlib
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import BinaryIO

from textnorm.core.errors import OutputError
from textnorm.io.compression import packing
from textnorm.io.lines import STANDARD_STREAM

if sys.platform != "win32":
    import fcntl


@contextmanager
def open_output(path: Path, inputs: Iterable[Path] = ()) -> Iterator[BinaryIO]:
    """A stream to `path`. A regular file is replaced only once the block has ended without an error.

    A name that ends in .gz, .zst, .bz2 or .xz is compressed.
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
            with _replacing(path) as partial, packing(path, partial) as packed:
                yield packed
    except OSError as error:
        if isinstance(error, BrokenPipeError) or (path == STANDARD_STREAM and is_closed_windows_pipe(error)):
            raise
        name = "standard output" if path == STANDARD_STREAM else path
        raise OutputError(
            f"cannot write {name}: {error.strerror}. Check the path, its permissions and the free space."
        ) from None


def is_closed_windows_pipe(error: OSError) -> bool:
    """Windows reports a write to a closed pipe as an invalid argument. A bad path has its name in the error."""
    return error.errno == errno.EINVAL and error.filename is None and sys.platform == "win32"


def make_folder(folder: Path, *, parents: bool = True) -> None:
    try:
        folder.mkdir(parents=parents, exist_ok=True)
    except OSError as error:
        raise OutputError(f"cannot make the folder {folder}: {error.strerror}. Check --output.") from None


def _partial_name(target: Path) -> str:
    return f".{target.name[:40]}.{zlib.crc32(os.fsencode(target.name)):08x}"


def _partial_files(target: Path) -> list[Path]:
    return list(target.parent.glob(f"{glob.escape(_partial_name(target))}.*.partial"))


def remove_folder(path: Path, *, ignore_errors: bool = False) -> None:
    import shutil  # it imports bz2 and lzma, which would slow every start

    shutil.rmtree(path, ignore_errors=ignore_errors)


def remove_leftovers(path: Path) -> None:
    """Removes what a killed run had begun to write for this file. A run that is still writing it is an error."""
    with suppress(OSError):  # opening the output reports a folder that cannot be used
        for leftover in _partial_files(path.resolve()):
            if _is_in_use(leftover):
                raise OutputError(f"another run is writing {path}. Wait for it to end, or choose another --output.")
            remove_folder(leftover.with_suffix(".parts"), ignore_errors=True)
            leftover.unlink(missing_ok=True)


@contextmanager
def parts_folder(path: Path) -> Iterator[Path]:
    """A hidden folder beside an output, for its parts. An empty partial file marks it as in use."""
    target = path.resolve()
    mark = target.with_name(f"{_partial_name(target)}.{os.urandom(4).hex()}.partial")
    make_folder(folder := mark.with_suffix(".parts"), parents=False)
    try:
        with mark.open("xb") as stream:
            with suppress(OSError):
                _lock(stream)
            yield folder
    finally:
        remove_folder(folder, ignore_errors=True)
        mark.unlink(missing_ok=True)


def _is_in_use(partial: Path) -> bool:
    try:
        if sys.platform == "win32":
            partial.unlink()  # Windows refuses this while the file is open
        else:
            with partial.open("r+b") as stream:
                _lock(stream)
    except OSError as error:
        return isinstance(error, PermissionError if sys.platform == "win32" else BlockingIOError)
    return False


def _lock(stream: BinaryIO) -> None:
    """The lock ends with the process, however that ends."""
    if sys.platform != "win32":
        fcntl.flock(stream, fcntl.LOCK_EX | fcntl.LOCK_NB)


@contextmanager
def _replacing(path: Path) -> Iterator[BinaryIO]:
    """A new file beside `path`, which takes its place and its permissions when the block ends well."""
    target = path.resolve()
    temporary = target.with_name(f"{_partial_name(target)}.{os.urandom(4).hex()}.partial")
    try:
        temporary.touch(mode=0o600 if target.exists() else 0o666, exist_ok=False)
        with temporary.open("wb") as stream:
            with suppress(OSError):  # some network file systems have no locks
                _lock(stream)
            yield stream
            stream.flush()
            os.fsync(stream.fileno())
        # The only mode on Windows is read-only, and it would keep a partial file from being removed.
        if target.exists() and sys.platform != "win32":
            temporary.chmod(stat.S_IMODE(target.stat().st_mode))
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
