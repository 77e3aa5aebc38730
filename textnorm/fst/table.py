"""The file that holds a compiled grammar. docs/formats.md describes it."""

import hashlib
import json
import struct
import sys
import zlib
from array import array
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import cached_property, lru_cache
from itertools import chain, pairwise
from pathlib import Path
from typing import Any, NamedTuple

from textnorm import catalog
from textnorm.core.errors import TableError
from textnorm.fst._machines import Machines, join_planes

if sys.version_info >= (3, 14):
    from compression import zstd
else:
    from backports import zstd

MAGIC = b"\x89TNFST\r\n"
FORMAT_VERSION = 2
MAX_UNPACKED_BYTES = 1 << 28
_PREAMBLE = struct.Struct("<8sI32s")
_STEP_KEYS = ("first", "then")
_HEADER_SIZE = struct.Struct("<I")


class RuleInfo(NamedTuple):
    kind: str
    name: str
    keep: bool
    when: dict[str, str]


@dataclass(frozen=True)
class CompiledGrammar:
    path: Path
    name: str
    source_hash: str
    legacy_encoding: str
    options: Mapping[str, list[str]]
    rules: tuple[RuleInfo, ...]
    machines: Machines
    number_words: Mapping[str, str]
    first: Mapping[str, Mapping[str, Any]]
    then: Mapping[str, Mapping[str, Any]]
    inputs: tuple[str, ...]
    subtags: Mapping[str, Mapping[str, str]]

    def chosen_options(self, settings: Mapping[str, Any]) -> dict[str, str]:
        """The user's options count first, then a script in the language's tag, then a region, then the defaults."""
        chosen = {name: values[0] for name, values in self.options.items()}
        for tag in reversed(catalog.fallbacks(settings.get("lang"))):
            chosen |= self.subtags.get(tag.partition("-")[2], {})
        return chosen | dict(settings.get("options", {}))

    @cached_property
    def classes(self) -> list[str]:
        return sorted({rule.kind for rule in self.rules if not rule.keep})

    def __reduce__(self) -> tuple[Callable[[Path], "CompiledGrammar"], tuple[Path]]:
        # Worker processes read the table themselves, so only its path travels.
        return load_table, (self.path,)


def pack_table(header: Mapping[str, Any], arrays: Mapping[str, "array[int]"], level: int = 19) -> bytes:
    """`level` is that of zstd."""
    planes, layout = {}, []
    for name, values in arrays.items():
        planes[name], differenced = _packed_array(values, _fields(name), level)
        layout.append([name, values.itemsize, len(values) // _fields(name), list(map(len, planes[name])), *differenced])
    described = zlib.compress(json.dumps({**header, "arrays": layout}, separators=(",", ":")).encode())
    body = b"".join([_HEADER_SIZE.pack(len(described)), described, *chain(*planes.values())])
    return _PREAMBLE.pack(MAGIC, FORMAT_VERSION, hashlib.sha256(body).digest()) + body


def unpack_table(data: bytes, path: Path) -> tuple[dict[str, Any], dict[str, bytearray]]:
    if len(data) < _PREAMBLE.size or not data.startswith(MAGIC):
        raise TableError(f"{path} is not a compiled grammar. Make one with 'textnorm compile'.")
    _, version, checksum = _PREAMBLE.unpack_from(data)
    if not 1 <= version <= FORMAT_VERSION:
        raise TableError(
            f"{path} has table format {version}, and this release reads formats up to {FORMAT_VERSION}. "
            "Upgrade textnorm, or compile the grammar again."
        )
    body = memoryview(data)[_PREAMBLE.size :]
    if hashlib.sha256(body).digest() != checksum:
        raise ValueError("its checksum is wrong")
    position = _HEADER_SIZE.size + _HEADER_SIZE.unpack_from(body)[0]
    header = json.loads(zlib.decompressobj().decompress(body[_HEADER_SIZE.size : position], MAX_UNPACKED_BYTES))
    arrays, room = {}, MAX_UNPACKED_BYTES
    decompressor: Callable[[], Any] = zlib.decompressobj if version == 1 else zstd.ZstdDecompressor
    for name, item_size, count, plane_sizes, *differenced in header["arrays"]:
        room -= count * len(plane_sizes)
        if count < 0 or room < 0:
            raise ValueError("it unpacks to more than 256 MiB")
        if item_size not in (1, 2, 4) or len(plane_sizes) % item_size:
            raise ValueError(f"its array {name!r} has a wrong item size")
        arrays[name] = values = bytearray(count * len(plane_sizes))
        fields, zeros = len(plane_sizes) // item_size, bytes(count if 0 in plane_sizes else 0)
        if any(field not in range(fields) for field in differenced):
            raise ValueError(f"its array {name!r} has a wrong field")
        for field in range(fields):
            planes = []
            for size in plane_sizes[field * item_size : (field + 1) * item_size]:
                planes.append(decompressor().decompress(body[position : position + size], count + 1) if size else zeros)
                position += size
            join_planes(planes, values, field, fields, field in differenced)
    return header, arrays


def load_table(path: Path) -> CompiledGrammar:
    """Reads and checks a table, once for as long as the file stays the same."""
    try:
        status = path.stat()
        return _load_table(path, (status.st_ino, status.st_size, status.st_mtime_ns))
    except IsADirectoryError:
        raise TableError(f"{path} is a folder. Run 'textnorm compile' on it, and name the table.") from None
    except OSError as error:
        raise TableError(f"cannot read the grammar {path}: {error.strerror}. Check the path.") from None


@lru_cache(maxsize=32)
def _load_table(path: Path, identity: object) -> CompiledGrammar:
    try:
        header, arrays = unpack_table(path.read_bytes(), path)
        machines = Machines(arrays)
        options = {str(name): [str(value) for value in values] for name, values in header["options"].items()}
        rules = tuple(RuleInfo(str(k), str(name), bool(keep), dict(when)) for k, name, keep, when in header["rules"])
        if len(rules) != machines.rule_count or not all(options.values()):
            raise ValueError("its header does not fit its arrays")
        name, source_hash, encoding = (str(header[key]) for key in ("name", "source_hash", "legacy_encoding"))
        number_words = {str(word): str(value) for word, value in header.get("number_words", {}).items()}
        first, then = ({str(step): dict(given) for step, given in header.get(key, {}).items()} for key in _STEP_KEYS)
        inputs = tuple(map(str, header.get("inputs", [])))
        subtags = {
            str(tag): {str(k): str(v) for k, v in each.items()} for tag, each in header.get("subtags", {}).items()
        }
        return CompiledGrammar(
            path, name, source_hash, encoding, options, rules, machines, number_words, first, then, inputs, subtags
        )
    except (
        ValueError,
        TypeError,
        LookupError,
        AttributeError,
        RecursionError,
        OverflowError,
        struct.error,
        zlib.error,
        zstd.ZstdError,
    ) as error:
        raise damaged(path, str(error)) from None


def damaged(path: Path, cause: str) -> TableError:
    return TableError(f"{path} is damaged: {cause}. Compile it again, or reinstall textnorm.")


def _fields(name: str) -> int:
    return 3 if name in ("arcs", "clauses.positions") or name.endswith(".states") else 1


def _packed_array(values: "array[int]", fields: int, level: int) -> tuple[list[bytes], list[int]]:
    """Returns the planes, and the fields that hold differences from the record before, where those pack smaller."""
    planes: list[bytes] = []
    differenced: list[int] = []
    for field in range(fields):
        column = values[field : len(values) // fields * fields : fields]
        own = _packed_planes(column, level)
        if values.itemsize == 4:
            steps = _packed_planes(
                array("I", ((new - old) % 2**32 for old, new in pairwise(chain([0], column)))), level
            )
            if sum(map(len, steps)) < sum(map(len, own)):
                own, differenced = steps, [*differenced, field]
        planes += own
    return planes, differenced


def _packed_planes(values: "array[int]", level: int) -> list[bytes]:
    """The first byte of every record, then the second, and so on. That halves the size, and zeros take none."""
    data, size = values.tobytes(), values.itemsize
    planes = (data[offset::size] for offset in sorted(range(size), reverse=sys.byteorder == "big"))
    return [zstd.compress(plane, level) if plane.strip(b"\0") else b"" for plane in planes]
