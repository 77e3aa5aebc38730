"""Parquet and Arrow, through pyarrow. Only the wanted columns go to Polars, so the others keep their exact types."""

import json
import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from functools import partial
from itertools import chain
from pathlib import Path
from typing import Any, BinaryIO

import numpy as np
import polars as pl
import pyarrow as pa
import pyarrow.parquet as pq

from textnorm.core.errors import InputError, OutputError
from textnorm.io.lines import READ_SIZE
from textnorm.io.tables.base import Batch, Carried
from textnorm.io.tables.columnar import READ_ERRORS, Columnar

_GROUP_ROWS, _GROUP_BYTES = 1 << 17, 32 << 20
# Polars knows time zones only by name or by whole hours, and no decimals of 256 bits.
_BEYOND_POLARS = re.compile(r"tz=[-+]\d\d:?(?!00)\d\d|decimal256")


class LeftToPolarsError(Exception):
    """The file has a type that only Polars knows, or only plain numbers, which Polars keeps and writes faster."""


class _Rows(Carried):
    def __init__(self, table: Any) -> None:
        self.table = table

    def record_text(self, row: int) -> str:
        return json.dumps(self.table.slice(row, 1).to_pylist()[0], ensure_ascii=False, default=str)


class ArrowTable(Columnar):
    _errors = (*READ_ERRORS, pa.ArrowException, UnicodeError)

    def _names(self) -> list[str]:
        source = self.resources.enter_context(pa.OSFile(str(self._file)))
        try:
            if self.format == "parquet":
                self._reader = _open_parquet(source)
                schema, metadata = self._reader.schema_arrow, dict(self._reader.metadata.metadata or {})
                metadata.pop(b"ARROW:schema", None)
                self._arrow_schema = schema.with_metadata(metadata | (schema.metadata or {}))
            else:
                self._reader = (pa.ipc.open_stream if self._is_stream else pa.ipc.open_file)(source)
                self._arrow_schema = self._reader.schema
        except pa.ArrowNotImplementedError:
            raise LeftToPolarsError from None
        is_plain = all(
            pa.types.is_integer(each) or each in (pa.float32(), pa.float64()) for each in self._arrow_schema.types
        )
        has_extras = self._arrow_schema.metadata or any(
            each.metadata or not each.nullable for each in self._arrow_schema
        )
        if is_plain and not has_extras and self.reading.row_groups is None:
            raise LeftToPolarsError
        return list(self._arrow_schema.names)

    def _advice(self) -> str:
        return "Copy or export it again."

    def _empty_frame(self) -> pl.DataFrame:
        return self._frame(self._empty_table(), whole=not self.wanted)

    def _empty_table(self) -> Any:
        return pa.Table.from_batches([], self._arrow_schema)

    def _frame(self, table: Any, *, whole: bool) -> pl.DataFrame:
        columns = []
        for field, column in zip(table.schema, table.columns, strict=True):
            if not whole and field.name not in self._renamed:
                continue
            if not _BEYOND_POLARS.search(str(field.type)):
                columns.append(pl.DataFrame(pa.table([column], pa.schema([field]))).to_series().alias(field.name))
            elif self.wanted:
                raise InputError(
                    f"in {self.name}, the column {field.name!r} holds {field.type}, which can only be passed on. "
                    f"Give it to no step and write {self.format}, or cast it first."
                )
        return pl.DataFrame(columns, height=table.num_rows)

    def _first_row(self) -> int:
        groups = self.reading.row_groups
        return 1 + sum(self._reader.metadata.row_group(n).num_rows for n in range(groups.start if groups else 0))

    def _frames(self, whole: bool) -> Iterator[tuple[pl.DataFrame, object]]:
        size, groups = self._batch_rows(), self.reading.row_groups
        if self.format == "parquet":
            # A fit writes nothing, and so needs no other column.
            columns = None if whole or self.written else [name for name in self._renamed if name not in self._keys]
            # One group at a time, since pyarrow cannot join the dictionaries inside nested columns.
            numbers = groups or range(self._reader.num_row_groups)
            batches = (each for n in numbers for each in self._reader.iter_batches(size, [n], columns or None))
        elif self._is_stream:
            batches = self._reader
        else:
            batches = (self._reader.get_batch(n) for n in range(self._reader.num_record_batches))
        pieces = (pa.Table.from_batches([each[at : at + size]]) for each in batches for at in range(0, len(each), size))
        for table in chain([self._empty_table()], _gathered(pieces, size // 2)):
            yield self._frame(table, whole=whole), None if whole else _Rows(table)

    def write(self, batches: Iterator[Batch], written: Sequence[str], stream: BinaryIO) -> None:
        tables: Iterator[Any] = map(self._table, batches)
        first = next(tables)
        tables = chain(
            [first], (table.cast(first.schema) if table.schema != first.schema else table for table in tables)
        )
        try:
            if self.format == "parquet":
                _write_parquet(first.schema, tables, stream)
            else:
                self._write_arrow(first.schema, tables, stream)
        except pa.ArrowException as error:
            raise OutputError(f"the results do not fit the format {self.format}: {error}. Write another.") from None

    def _write_arrow(self, schema: Any, tables: Iterator[Any], stream: BinaryIO) -> None:
        changed = (field.type for field in schema if self._renamed.get(field.name, field.name) in self.written)
        if not self._is_stream and any("dictionary" in str(each) for each in changed):
            # An Arrow file has one dictionary for a column, which is known only after its last row.
            tables = iter([pa.concat_tables(tables).unify_dictionaries()])
        with (pa.ipc.new_stream if self._is_stream else pa.ipc.new_file)(stream, schema) as writer:
            for table in tables:
                writer.write_table(table)

    def _table(self, batch: Batch) -> Any:
        """Returns the carried rows that are left, with the columns that the steps wrote."""
        carried = [record.values.table for record in batch.records]
        table = pa.concat_tables([each for each in carried if len(each)] or carried[:1])
        if len(table) != len(batch.frame):
            rows = batch.line_numbers - batch.records[0].line
            runs = np.split(rows, np.flatnonzero(np.diff(rows) > 1) + 1) if len(rows) else []
            # `take` is missing for the view types, which Polars writes.
            has_views = "_view" in str(table.schema.types)
            slices = (table.slice(run[0], len(run)) for run in runs)
            table = pa.concat_tables([table[:0], *slices]).combine_chunks() if has_views else table.take(rows)
        metadata = self._arrow_schema.metadata or {}
        for column in self._restored(batch.frame):
            name = self._renamed.get(column.name, column.name)
            is_written = any(name in (each, re.split(r"[.\[]", each)[0]) for each in self.written)
            if column.name in self._renamed and not is_written:
                continue
            values = column.to_arrow(compat_level=pl.CompatLevel.oldest())
            if column.name not in self._renamed:
                table = table.append_column(column.name, values)
                continue
            place = table.schema.get_field_index(column.name)
            field = pa.field(column.name, values.type)
            if column.dtype == self.schema[name] and "dictionary" not in str(values.type):
                with suppress(pa.ArrowNotImplementedError):
                    old = self._arrow_schema.field(place)
                    values, field = values.cast(old.type), old.with_nullable(True)
            elif not column.dtype.is_nested():
                metadata = _with_pandas_type(metadata, column.name, values.type)
            table = table.set_column(place, field, values)
        return table.replace_schema_metadata(metadata)


def _open_parquet(source: Any) -> Any:
    """In nanoseconds, Spark's INT96 timestamps wrap around outside the years 1677 to 2262."""
    opened = partial(pq.ParquetFile, source, buffer_size=READ_SIZE, pre_buffer=False)
    reader = opened()
    if paths := [column.path for column in reader.schema if column.physical_type == "INT96"]:
        coarse = opened(coerce_int96_timestamp_unit="us")
        for fine, wide in zip(reader.iter_batches(columns=paths), coarse.iter_batches(columns=paths), strict=True):
            try:
                wide.cast(fine.schema)
            except pa.ArrowInvalid:
                return coarse
    return reader


def _with_pandas_type(metadata: dict[bytes, bytes], name: str, dtype: Any) -> dict[bytes, bytes]:
    """Otherwise pandas would force a column's results back into its earlier type."""
    if b"pandas" not in metadata:
        return metadata
    about = json.loads(metadata[b"pandas"])
    own = np.dtype(dtype.to_pandas_dtype()).name if pa.types.is_primitive(dtype) else "object"
    for column in about.get("columns", ()):
        if column.get("field_name") == name:
            column.update(pandas_type=own, numpy_type=own, metadata=None)
    return metadata | {b"pandas": json.dumps(about).encode()}


def _gathered(tables: Iterator[Any], rows: int) -> Iterator[Any]:
    """Joins small tables until they have so many rows, or fill a row group."""
    waiting: list[Any] = []
    count = size = 0
    for table in tables:
        waiting.append(table)
        count, size = count + len(table), size + table.nbytes
        if count >= rows or size >= _GROUP_BYTES:
            yield pa.concat_tables(waiting)
            waiting, count, size = [], 0, 0
    if waiting:
        yield pa.concat_tables(waiting)


def _write_parquet(schema: Any, tables: Iterator[Any], stream: BinaryIO) -> None:
    # zstd and dictionaries pay on text. On measurements they take twice as long to save a few percent.
    has_text = not all(map(pa.types.is_primitive, schema.types))
    with pq.ParquetWriter(
        stream, schema, compression="zstd" if has_text else "snappy", use_dictionary=has_text
    ) as writer:
        for table in _gathered(filter(len, tables), _GROUP_ROWS):
            writer.write_table(table)


def row_group_sizes(path: Path) -> list[int]:
    """Returns none for a file that cannot be read by its row groups."""
    try:
        with pq.ParquetFile(path) as file:
            return [file.metadata.row_group(n).num_rows for n in range(file.num_row_groups)]
    except (pa.ArrowException, OSError):
        return []


def join_parquet(parts: Sequence[Path], stream: BinaryIO) -> None:
    """Writes the row groups of files with one schema as one file."""

    def tables() -> Iterator[Any]:
        for part in parts:
            with pq.ParquetFile(part) as file:
                yield from map(file.read_row_group, range(file.num_row_groups))

    _write_parquet(pq.read_schema(parts[0]), tables(), stream)
