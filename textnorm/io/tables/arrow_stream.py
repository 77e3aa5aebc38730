"""Arrow's stream form, which Hugging Face datasets write, a batch at a time. Polars handles only whole streams."""

import io
import struct
from collections.abc import Iterator
from pathlib import Path
from typing import BinaryIO

import polars as pl

SIGNATURE = b"\xff\xff\xff\xff"
_END = SIGNATURE + bytes(4)
_RECORD_BATCH = 3


def read_stream(path: Path) -> Iterator[pl.DataFrame]:
    """An empty frame, and then each batch, read as a stream of its own behind the schema and the dictionaries."""
    messages = _messages(path)
    _, start = next(messages, (0, b""))
    yield pl.read_ipc_stream(io.BytesIO(start + _END))
    for kind, message in messages:
        if kind == _RECORD_BATCH:
            yield pl.read_ipc_stream(io.BytesIO(b"".join([start, message, _END])))
        else:
            start += message


def _messages(path: Path) -> Iterator[tuple[int, bytes]]:
    size = path.stat().st_size
    with path.open("rb") as stream:

        def take(count: int) -> bytes:
            if not 0 <= count <= size - stream.tell():
                raise OSError("it is cut short")
            return stream.read(count)

        while stream.tell() < size and (prefix := take(8)) != _END:
            metadata = take(int.from_bytes(prefix[4:], "little"))
            try:
                kind, body_size = _field(metadata, 1, "<B"), _field(metadata, 3, "<q")
            except struct.error:
                raise OSError("a message in it is damaged") from None
            yield kind, prefix + metadata + take(body_size)


def _field(message: bytes, number: int, layout: str) -> int:
    """A number from the root table of a FlatBuffer, or 0 where it is left out."""
    (table,) = struct.unpack_from("<I", message)
    offsets = table - struct.unpack_from("<i", message, table)[0]
    is_listed = 4 + 2 * number < struct.unpack_from("<H", message, offsets)[0]
    offset = struct.unpack_from("<H", message, offsets + 4 + 2 * number)[0] if is_listed else 0
    return int(struct.unpack_from(layout, message, table + offset)[0]) if offset else 0


def write_stream(frames: Iterator[pl.DataFrame], stream: BinaryIO) -> None:
    """All frames but the first lose their schema, and all but the last their end."""
    for index, frame in enumerate(frames):
        # A dictionary for each batch could not be told apart in one stream.
        plain = frame.cast({pl.Categorical: pl.String})
        data = plain.write_ipc_stream(None, compat_level=pl.CompatLevel.oldest()).getbuffer()
        schema_size = 8 + int.from_bytes(data[4:8], "little")
        stream.write(data[schema_size if index else 0 : -len(_END)])
    stream.write(_END)
