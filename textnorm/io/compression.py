"""Compressed files. An input is known by its first bytes, and an output by its name."""

import importlib
import sys
from collections.abc import Callable
from contextlib import AbstractContextManager, nullcontext
from pathlib import Path
from typing import Any, BinaryIO

_ZSTD = "compression.zstd" if sys.version_info >= (3, 14) else "backports.zstd"
_MODULES = {"gzip": "gzip", "zstd": _ZSTD, "bz2": "bz2", "xz": "lzma"}
SUFFIXES = {".gz": "gzip", ".zst": "zstd", ".zstd": "zstd", ".bz2": "bz2", ".xz": "xz"}
_SIGNATURES = {
    b"\x1f\x8b": "gzip",
    b"\x28\xb5\x2f\xfd": "zstd",
    b"\x50\x2a\x4d\x18": "zstd",  # a skippable frame, with which pzstd starts
    b"\xfd7zXZ\x00": "xz",
    # A text may start with BZh, so the mark of the first block, or of the end, counts too.
    **{b"BZh%d%s" % (level, mark): "bz2" for level in range(1, 10) for mark in (b"1AY&SY", b"\x17rE8P\x90")},
}


def named_compression(path: Path) -> str | None:
    return SUFFIXES.get(path.suffix.lower())


def read_signature(read: Callable[[int], bytes]) -> tuple[bytes, str | None]:
    """Returns the bytes that it read, and their compression. It waits for no more of a pipe than it needs."""
    head = b""
    while any(each != head and each.startswith(head) for each in _SIGNATURES) and (more := read(1)):
        head += more
    return head, _SIGNATURES.get(head)


def unpacking(compression: str, stream: Any) -> Any:
    return importlib.import_module(_MODULES[compression]).open(stream, "rb")


def packing(path: Path, stream: BinaryIO) -> AbstractContextManager[Any]:
    if (compression := named_compression(path)) is None:
        return nullcontext(stream)
    if compression == "gzip":
        import gzip

        return gzip.GzipFile("", "wb", compresslevel=4, fileobj=stream, mtime=0)
    packed: AbstractContextManager[Any] = importlib.import_module(_MODULES[compression]).open(stream, "wb")
    return packed
