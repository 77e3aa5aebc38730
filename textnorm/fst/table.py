"""The file that holds a compiled grammar. docs/formats.md describes it."""

import hashlib
import json
import struct
import sys
import zlib
from array import array
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path
from typing import Any, NamedTuple

from textnorm.errors import TableError
from textnorm.fst._machines import Machines

MAGIC = b"\x89TNFST\r\n"
FORMAT_VERSION = 1
MAX_UNPACKED_BYTES = 1 << 30
_PREAMBLE = struct.Struct("<8sI32s")
_HEADER_SIZE = struct.Struct("<I")


class RuleInfo(NamedTuple):
    kind: str
    name: str
    keep: bool
    when: dict[str, str]


@dataclass(frozen=True)
class Table:
    path: Path
    name: str
    source_hash: str
    legacy_encoding: str
    options: Mapping[str, list[str]]
    rules: tuple[RuleInfo, ...]
    machines: Machines

    @property
    def classes(self) -> list[str]:
        return sorted({rule.kind for rule in self.rules if not rule.keep})

    def __reduce__(self) -> tuple[Callable[[Path], "Table"], tuple[Path]]:
        # Worker processes read the table themselves, so only its path travels.
        return load_table, (self.path,)


def pack_table(header: Mapping[str, Any], arrays: Mapping[str, "array[int]"]) -> bytes:
    layout = [[name, values.typecode, len(values) * values.itemsize] for name, values in arrays.items()]
    described = json.dumps({**header, "arrays": layout}, separators=(",", ":")).encode()
    stored = [_swap_on_big_endian(values.typecode, values.tobytes()) for values in arrays.values()]
    body = zlib.compress(b"".join([_HEADER_SIZE.pack(len(described)), described, *stored]))
    return _PREAMBLE.pack(MAGIC, FORMAT_VERSION, hashlib.sha256(body).digest()) + body


def unpack_table(data: bytes, path: Path) -> tuple[dict[str, Any], dict[str, bytes]]:
    if len(data) < _PREAMBLE.size or not data.startswith(MAGIC):
        raise TableError(f"{path} is not a compiled grammar. Make one with 'textnorm compile'.")
    _, version, checksum = _PREAMBLE.unpack_from(data)
    if version != FORMAT_VERSION:
        raise TableError(
            f"{path} has table format {version}, and this release reads format {FORMAT_VERSION}. "
            "Upgrade textnorm, or compile the grammar again."
        )
    body = memoryview(data)[_PREAMBLE.size :]
    if hashlib.sha256(body).digest() != checksum:
        raise ValueError("its checksum is wrong")
    inflater = zlib.decompressobj()
    unpacked = inflater.decompress(body, MAX_UNPACKED_BYTES)
    if not inflater.eof:
        raise ValueError("it is cut short, or unpacks to more than 1 GiB")
    position = _HEADER_SIZE.size + _HEADER_SIZE.unpack_from(unpacked)[0]
    header = json.loads(unpacked[_HEADER_SIZE.size : position])
    arrays = {}
    for name, typecode, size in header["arrays"]:
        arrays[name] = _swap_on_big_endian(typecode, unpacked[position : position + size])
        position += size
    return header, arrays


def load_table(path: Path) -> Table:
    """Reads and checks a table, once for as long as the file stays the same."""
    try:
        status = path.stat()
        return _load_table(path, (status.st_ino, status.st_size, status.st_mtime_ns))
    except IsADirectoryError:
        raise TableError(f"{path} is a folder. Run 'textnorm compile' on it, and name the table.") from None
    except OSError as error:
        raise TableError(f"cannot read the grammar {path}: {error.strerror}. Check the path.") from None


@lru_cache(maxsize=32)
def _load_table(path: Path, identity: object) -> Table:
    try:
        header, arrays = unpack_table(path.read_bytes(), path)
        machines = Machines(arrays)
        options = {str(name): [str(value) for value in values] for name, values in header["options"].items()}
        rules = tuple(
            RuleInfo(str(k), str(name), bool(keep), dict(when)) for k, name, keep, when in header["rules"]
        )
        if len(rules) != machines.rule_count or not all(options.values()):
            raise ValueError("its header does not fit its arrays")
        name, source_hash, encoding = (str(header[key]) for key in ("name", "source_hash", "legacy_encoding"))
        return Table(path, name, source_hash, encoding, options, rules, machines)
    except (
        ValueError,
        TypeError,
        LookupError,
        AttributeError,
        RecursionError,
        struct.error,
        zlib.error,
    ) as error:
        raise damaged(path, str(error)) from None


def damaged(path: Path, cause: str) -> TableError:
    return TableError(f"{path} is damaged: {cause}. Compile it again, or reinstall textnorm.")


def _swap_on_big_endian(typecode: str, data: bytes) -> bytes:
    if sys.byteorder == "little":
        return data
    values = array(typecode, data)
    values.byteswap()
    return values.tobytes()
