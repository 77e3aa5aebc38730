"""Writes a stream of frames as a new file of any format."""

from collections.abc import Iterator, Sequence
from itertools import chain
from typing import Any, BinaryIO

import polars as pl
from polars.io.plugins import register_io_source

from textnorm.errors import OutputError
from textnorm.io.tables.base import as_text
from textnorm.io.tables.workbook import write_workbook


def write_frames(frames: Iterator[pl.DataFrame], format: str, written: Sequence[str], stream: BinaryIO) -> None:
    if format in ("parquet", "arrow"):
        write_columnar(frames, format, stream, {})
    elif format == "xlsx":
        write_workbook(frames, stream)
    else:
        for index, frame in enumerate(frames):
            try:
                stream.write(_as_lines(frame, format, written[-1], is_first=index == 0).encode())
            except (pl.exceptions.PolarsError, pl.exceptions.PanicException) as error:
                raise OutputError(
                    f"these columns do not fit the format {format}: {error}. Write Parquet instead."
                ) from None


def _as_lines(frame: pl.DataFrame, format: str, column: str, is_first: bool) -> str:
    if format == "jsonl":
        return frame.write_ndjson()
    if format != "text":
        return frame.write_csv(include_header=is_first, separator="\t" if format == "tsv" else ",")
    lines = list(map(as_text, frame[column].to_list()))
    if any("\n" in line or "\r" in line for line in lines):
        raise OutputError(f"a value of {column!r} holds a line break, so it cannot be one line. Write .jsonl instead.")
    return "".join(line + "\n" for line in lines)


def write_columnar(frames: Iterator[pl.DataFrame], format: str, stream: BinaryIO, metadata: dict[str, str]) -> None:
    """Polars pulls the frames on a thread of its own, and would wrap an error from there in one of its own."""
    first = next(frames)
    failures: list[BaseException] = []

    def source(*pushed_down: Any) -> Iterator[pl.DataFrame]:
        try:
            yield from chain([first], frames)
        except BaseException as error:
            failures.append(error)

    lazy = register_io_source(source, schema=first.schema)
    try:
        if format == "parquet":
            lazy.sink_parquet(stream, metadata=metadata or None)
        else:
            lazy.sink_ipc(stream, compat_level=pl.CompatLevel.oldest())
    except pl.exceptions.PolarsError as error:
        raise OSError(0, str(error).partition("\n")[0]) from None
    if failures:
        raise failures[0]
