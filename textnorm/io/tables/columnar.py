"""Parquet and Arrow, through Polars."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import BinaryIO

import polars as pl

from textnorm.core.errors import InputError, MissingExtraError, SettingError
from textnorm.io.lines import RECORD_LIMIT, too_long
from textnorm.io.tables import arrow_stream, base
from textnorm.io.tables.base import Batch, Record, TableFile, find_column, folded, only_numbers_and_times
from textnorm.io.tables.converting import write_columnar
from textnorm.io.tables.hive import partition_keys
from textnorm.io.tables.nested import keys_of

READ_ERRORS = (pl.exceptions.PolarsError, pl.exceptions.PanicException, OSError)


class Columnar(TableFile):
    unit = "row"
    _errors: tuple[type[BaseException], ...] = READ_ERRORS

    def open(self) -> None:
        self._file = self.seekable_copy()
        with self._file.open("rb") as stream:
            self._is_stream = self.format == "arrow" and stream.read(4) == arrow_stream.SIGNATURE
        with self._reading():
            own = self._names()
            keys = {key: value for key, value in partition_keys(self.path).items() if key not in own}
            self.columns = [*own, *keys]
            known = set(map(folded, self.columns))
            roots = [name if folded(name) in known else keys_of(name)[0] for name in self.wanted]
            self._renamed = {self.columns[find_column(name, self.columns, self.name)]: name for name in roots}
            self._keys = {key: value for key, value in keys.items() if key in self._renamed}
            self.schema = self._named(self._empty_frame()).schema

    def _names(self) -> list[str]:
        self._metadata = pl.read_parquet_metadata(self._file) if self.format == "parquet" else {}
        return self._empty_frame().columns

    def _empty_frame(self) -> pl.DataFrame:
        if self._is_stream:
            return next(arrow_stream.read_stream(self._file))
        return self._scan().collect_schema().to_frame()

    @contextmanager
    def _reading(self) -> Iterator[None]:
        try:
            yield
        except self._errors as error:
            cause = str(error).partition("\n")[0].rstrip(".")
            raise InputError(f"{self.name} is not a sound {self.format} file: {cause}. {self._advice()}") from None

    def _advice(self) -> str:
        extra = MissingExtraError.of("A column of a type that Polars lacks", "arrow")
        return f"Copy or export it again. {extra}"

    def _scan(self) -> pl.LazyFrame:
        scan = pl.scan_parquet if self.format == "parquet" else pl.scan_ipc
        return scan(self._file, glob=False, hive_partitioning=False)

    def _batch_rows(self) -> int:
        is_narrow = len(self.columns) <= 32 and len(self.schema) == len(self.columns)
        return base.BATCH_ROWS * (8 if is_narrow and only_numbers_and_times(self.schema) else 1)

    def _frames(self, whole: bool) -> Iterator[tuple[pl.DataFrame, object]]:
        """Yields an empty frame first. With each frame comes what is carried beside it."""
        if self._is_stream:
            yield from ((frame, None) for frame in arrow_stream.read_stream(self._file))
        else:
            yield self._empty_frame(), None
            yield from ((frame, None) for frame in self._scan().collect_batches(chunk_size=self._batch_rows()))

    def _first_row(self) -> int:
        return 1

    def _named(self, frame: pl.DataFrame) -> pl.DataFrame:
        keys = [
            pl.repeat(value, len(frame), dtype=pl.String, eager=True).alias(key) for key, value in self._keys.items()
        ]
        return pl.DataFrame([*frame, *keys]).rename(self._renamed)

    def batches(self, whole: bool = False) -> Iterator[Batch]:
        first = self._first_row()
        with self._reading():
            for given, carried in self._frames(whole):
                frame = self._named(given)
                for name in self._renamed.values():
                    if frame[name].dtype == pl.String and len(
                        large := (frame[name].str.len_bytes() > RECORD_LIMIT).arg_true()
                    ):
                        raise too_long(self.name, first + large[0], "Split that text.", self.unit)
                records = [] if carried is None else [Record(first, "", carried)]
                yield Batch(frame, range(first, first + len(frame)), records)
                first += len(frame)

    def _restored(self, frame: pl.DataFrame) -> pl.DataFrame:
        """Returns the frame with the file's own names, and without the keys that its folders hold."""
        for key in self._keys:
            if self._renamed[key] in self.written and frame[self._renamed[key]].ne_missing(self._keys[key]).any():
                raise SettingError(f"{key!r} is the name of a folder of {self.name}. Give its step an 'into'.")
        return frame.rename({name: original for original, name in self._renamed.items()}).drop(list(self._keys))

    def write(self, batches: Iterator[Batch], written: Sequence[str], stream: BinaryIO) -> None:
        frames = (self._restored(batch.frame) for batch in batches)
        # Polars writes Arrow's schema anew, and pandas finds its index and types only inside that.
        self.notes["files that lose their pandas types without the extra 'arrow'"] += "pandas" in self._metadata
        metadata = {key: value for key, value in self._metadata.items() if key != "ARROW:schema"}
        if self._is_stream:
            arrow_stream.write_stream(frames, stream)
        else:
            # Metadata describes the columns, so it holds only while they stay the same.
            write_columnar(frames, self.format, stream, metadata if set(written) <= set(self.wanted) else {})
