"""Writes a stream of frames as a new file of any format."""

import errno
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from functools import partial
from itertools import chain
from queue import Full, Queue
from typing import Any, BinaryIO, Literal

import polars as pl
from polars.io.plugins import register_io_source

from textnorm.core.errors import OutputError
from textnorm.io.tables.base import as_text, only_numbers_and_times
from textnorm.io.tables.workbook import write_workbook


def write_frames(
    frames: Iterator[pl.DataFrame], format: str, written: Sequence[str], stream: BinaryIO, notes: Counter[str]
) -> None:
    if format in ("parquet", "arrow"):
        write_columnar(frames, format, stream, {})
    elif format == "xlsx":
        write_workbook(frames, stream)
    else:
        is_empty = True
        stream.write(b"[" if format == "json" else b"")
        for index, frame in enumerate(frames):
            try:
                lines = _as_lines(frame, format, written[-1], is_first=index == 0)
            except (pl.exceptions.PolarsError, pl.exceptions.PanicException) as error:
                raise OutputError(
                    f"these columns do not fit the format {format}: {error}. Write Parquet instead."
                ) from None
            if format in ("json", "jsonl"):
                notes["NaN and infinite values written as null"] += sum(map(_not_finite, frame))
            if format == "json" and lines:
                lines, is_empty = ("\n" if is_empty else ",\n") + lines[:-1].replace("\n", ",\n"), False
            stream.write(lines.encode())
        stream.write(b"\n]\n" if format == "json" else b"")


def _not_finite(column: pl.Series) -> int:
    if isinstance(column.dtype, pl.Struct):
        return sum(map(_not_finite, column.struct.unnest()))
    if isinstance(column.dtype, pl.List | pl.Array):
        return _not_finite(column.explode(empty_as_null=False, keep_nulls=False))
    return int((~column.is_finite()).sum()) if column.dtype.is_float() else 0


def _as_lines(frame: pl.DataFrame, format: str, column: str, is_first: bool) -> str:
    if format in ("json", "jsonl"):
        return frame.write_ndjson()
    if format != "text":
        return frame.write_csv(include_header=is_first, separator="\t" if format == "tsv" else ",")
    lines = list(map(as_text, frame[column].to_list()))
    if any("\n" in line or "\r" in line for line in lines):
        raise OutputError(f"a value of {column!r} holds a line break, so it cannot be one line. Write .jsonl instead.")
    return "".join(line + "\n" for line in lines)


def write_columnar(frames: Iterator[pl.DataFrame], format: str, stream: BinaryIO, metadata: dict[str, str]) -> None:
    """Polars writes on another thread, so that this one can still answer a signal and raise its own errors."""
    first = next(frames)
    waiting: Queue[pl.DataFrame | None] = Queue(maxsize=2)

    def source(*pushed_down: Any) -> Iterator[pl.DataFrame]:
        while (frame := waiting.get()) is not None:
            yield frame

    lazy = register_io_source(source, schema=first.schema)
    sink: Callable[[], object]
    if format == "parquet":
        # zstd pays on text. On measurements it takes twice as long to save a few percent.
        compression: Literal["snappy", "zstd"] = "snappy" if only_numbers_and_times(first.schema) else "zstd"
        sink = partial(lazy.sink_parquet, stream, compression=compression, metadata=metadata or None)
    else:
        sink = partial(lazy.sink_ipc, stream, compat_level=pl.CompatLevel.oldest())

    with ThreadPoolExecutor(1) as pool:
        writing = pool.submit(sink)

        def hand_over(frame: pl.DataFrame | None) -> bool:
            while not writing.done():
                with suppress(Full):
                    waiting.put(frame, timeout=0.1)
                    return True
            return False

        try:
            all(map(hand_over, chain([first], frames)))
        finally:
            if not hand_over(None):
                with suppress(Full):
                    waiting.put_nowait(None)  # Polars' reader may outlive its writer
    try:
        writing.result()
    except pl.exceptions.PolarsError as error:
        cause = str(error).partition("\n")[0].rpartition("IO error: ")[2]
        raise OSError(errno.EPIPE if cause.startswith("Broken pipe") else 0, cause) from None
