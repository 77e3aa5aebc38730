"""Parquet and Arrow."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import BinaryIO

import polars as pl

from textnorm.core.errors import InputError
from textnorm.io.lines import RECORD_LIMIT, too_long
from textnorm.io.tables import arrow_stream
from textnorm.io.tables.base import BATCH_ROWS, Batch, TableFile, find_column, only_numbers_and_times
from textnorm.io.tables.converting import write_columnar


class Columnar(TableFile):
    unit = "row"

    def open(self) -> None:
        self._file = self.seekable_copy()
        self._metadata: dict[str, str] = {}
        with self._file.open("rb") as stream:
            self._is_stream = self.format == "arrow" and stream.read(4) == arrow_stream.SIGNATURE
        with self._reading():
            if self.format == "parquet":
                self._metadata = pl.read_parquet_metadata(self._file)
                self._metadata.pop("ARROW:schema", None)
            schema = next(self._frames()).schema if self._is_stream else self._scan().collect_schema()
        self.columns = schema.names()
        self._renamed = {self.columns[find_column(name, self.columns, self.name)]: name for name in self.wanted}
        self.schema = pl.Schema({self._renamed.get(name, name): dtype for name, dtype in schema.items()})

    @contextmanager
    def _reading(self) -> Iterator[None]:
        try:
            yield
        except (pl.exceptions.PolarsError, pl.exceptions.PanicException, OSError) as error:
            cause = str(error).partition("\n")[0]
            raise InputError(
                f"{self.name} is not a sound {self.format} file: {cause}. Copy or export it again."
            ) from None

    def _scan(self) -> pl.LazyFrame:
        scan = pl.scan_parquet if self.format == "parquet" else pl.scan_ipc
        return scan(self._file, glob=False, hive_partitioning=False)

    def _frames(self) -> Iterator[pl.DataFrame]:
        if self._is_stream:
            yield from arrow_stream.read_stream(self._file)
        else:
            yield self._scan().collect_schema().to_frame()
            is_narrow = len(self.columns) <= 32 and only_numbers_and_times(self.schema)
            yield from self._scan().collect_batches(chunk_size=BATCH_ROWS * (8 if is_narrow else 1))

    def batches(self, whole: bool = False) -> Iterator[Batch]:
        first = 1
        with self._reading():
            for frame in self._frames():
                frame = frame.rename(self._renamed)
                for name in self.wanted:
                    if frame[name].dtype == pl.String and len(
                        large := (frame[name].str.len_bytes() > RECORD_LIMIT).arg_true()
                    ):
                        raise too_long(self.name, first + large[0], "Split that text.", self.unit)
                yield Batch(frame, range(first, first + len(frame)))
                first += len(frame)

    def write(self, batches: Iterator[Batch], written: Sequence[str], stream: BinaryIO) -> None:
        names = {name: original for original, name in self._renamed.items()}
        frames = (batch.frame.rename(names) for batch in batches)
        # Metadata describes the columns, so it holds only while they stay the same.
        metadata = self._metadata if set(written) <= set(self.wanted) else {}
        if self._is_stream:
            arrow_stream.write_stream(frames, stream)
        else:
            write_columnar(frames, self.format, stream, metadata)
