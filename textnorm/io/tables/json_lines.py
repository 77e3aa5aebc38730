"""JSON Lines. Only the values that changed are written anew, so 1.50 and huge integers stay as they are."""

import json
import re
from collections.abc import Iterator, Sequence
from itertools import chain, islice
from typing import Any, BinaryIO

import polars as pl

from textnorm.core.errors import InputError
from textnorm.io.tables.base import BATCH_ROWS, BadRow, Batch, Record, TableFile, as_text, find_column, in_batches
from textnorm.io.tables.text_lines import TextLines

_DECODER = json.JSONDecoder(strict=False)
_BEFORE_TOKEN = re.compile(r"[\s,:]*")
_SURROGATE = re.compile("[\ud800-\udfff]")
_TYPES: dict[type, pl.DataType] = {
    str: pl.String(),
    list: pl.List(pl.String),
    int: pl.Float64(),
    float: pl.Float64(),
    bool: pl.Boolean(),
}


class JsonLines(TableFile):
    def open(self) -> None:
        """The first rows give the keys, and each wanted key's commonest type."""
        records = self._parsed()
        start = list(islice(records, BATCH_ROWS // 20))
        self._records = chain(start, records)
        rows = [each.values for each in start if isinstance(each, Record) and each.values is not None]
        if not rows and (bad := next((each for each in start if isinstance(each, BadRow)), None)):
            raise InputError(f"{self.place(bad.line)}: {bad.cause}")
        self.columns = list(dict.fromkeys(key for row in rows for key in row)) or self.wanted
        self._keys = {name: self.columns[find_column(name, self.columns, self.name)] for name in self.wanted}
        self.schema = pl.Schema(
            {name: _commonest_type([row.get(key) for row in rows]) for name, key in self._keys.items()}
        )

    def _parsed(self) -> Iterator[Record | BadRow]:
        lines = TextLines(self.path, self.reading)
        for number, text in lines:
            if not text.strip():
                yield Record(number, text)
                continue
            cause = lines.fault(text)
            try:
                values = _DECODER.decode(text)
            except (ValueError, RecursionError) as error:
                values, cause = None, cause or f"it is not JSON ({getattr(error, 'msg', error)})."
            if not cause and isinstance(values, dict):
                yield Record(number, text, values)
            else:
                yield BadRow(number, f"{cause or 'it is not an object.'} Write one {{...}} on each line.", text)

    def _checked(self) -> Iterator[Record | BadRow]:
        keys = [(key, self.schema[name]) for name, key in self._keys.items()]
        for record in self._records:
            if isinstance(record, Record) and record.values is not None:
                for key, dtype in keys:
                    if not _fits(record.values.get(key), dtype):
                        cause = f"the value of {key!r} is not a valid {dtype}, as in other rows. Fix it."
                        record = BadRow(record.line, cause, record.text)
                        break
            yield record

    def batches(self, whole: bool = False) -> Iterator[Batch]:
        others: pl.Schema | None = None
        for records, bad_rows in in_batches(self._checked()):
            rows = [record for record in records if record.values is not None]
            columns = {name: [row.values.get(key) for row in rows] for name, key in self._keys.items()}
            frame = pl.DataFrame(columns, self.schema)
            if whole and rows:
                rest = self._other_columns(rows, others)
                others = rest.schema
                named = {key: name for name, key in self._keys.items()}
                frame = (frame.hstack(rest) if columns else rest).select(
                    pl.selectors.by_name(dict.fromkeys(named.get(key, key) for key in [*self.columns, *others]))
                )
            yield Batch(frame, [row.line for row in rows], records, bad_rows)

    def _other_columns(self, rows: list[Record], schema: pl.Schema | None) -> pl.DataFrame:
        """For another format. The first batch sets the columns and their types."""
        keys = [
            key for key in dict.fromkeys(key for row in rows for key in row.values) if key not in self._keys.values()
        ]
        try:
            if schema is not None and (late := [key for key in keys if key not in schema]):
                raise ValueError(f"the key {late[0]!r} is missing from the first rows")
            found = pl.DataFrame([_column(key, [row.values.get(key) for row in rows]) for key in schema or keys])
            if (
                schema is not None
                and pl.concat([schema.to_frame(), found.clear()], how="vertical_relaxed").schema != schema
            ):
                raise ValueError("a key has another type than in the first rows")
            return found if schema is None else found.cast(schema)
        except (ValueError, TypeError, OverflowError, pl.exceptions.PolarsError) as error:
            cause = str(error).partition("\n")[0]
            raise InputError(f"{self.place(rows[0].line)} or after: {cause}. Write the output as .jsonl.") from None

    def write(self, batches: Iterator[Batch], written: Sequence[str], stream: BinaryIO) -> None:
        keys = [self._keys.get(name, name) for name in written]
        for batch in batches:
            pieces = []
            for record, results in batch.results(written):
                text = record.text
                for name, key, value in zip(written, keys, results or (), strict=False):
                    if name not in self._keys and key in record.values:
                        raise InputError(
                            f"{self.place(record.line)} has the key {key!r} already. Choose another 'into'."
                        )
                    if value != record.values.get(key) or name not in self._keys:
                        text = _with_value(text, key, value)
                pieces.append(text)
            stream.write("".join(pieces).encode())


def _column(name: str, values: list[Any]) -> pl.Series:
    """Values of mixed types become text, where Polars would turn some of them into nulls."""
    kinds = {type(value) for value in values if value is not None}
    if kinds == {int, float}:
        return pl.Series(name, values, pl.Float64, strict=False)
    if len(kinds) > 1:
        return pl.Series(name, [None if value is None else as_text(value) for value in values])
    return pl.from_dicts([{name: value} for value in values], infer_schema_length=None).to_series()


def _commonest_type(values: list[Any]) -> pl.DataType:
    kinds = [_type_of(value) for value in values if type(value) in _TYPES and value != []]
    kinds = kinds or [_TYPES[list] for value in values if value == []]
    return max(dict.fromkeys(kinds), key=kinds.count, default=pl.String())


def _type_of(value: Any) -> pl.DataType:
    is_vector = isinstance(value, list) and any(type(item) in (int, float) for item in value)
    return pl.List(pl.Float64) if is_vector else _TYPES[type(value)]


def _fits(value: object, dtype: object) -> bool:
    if isinstance(value, str):
        return dtype == pl.String and (value.isascii() or not _SURROGATE.search(value))
    if isinstance(value, list):
        return isinstance(dtype, pl.List) and all(_fits(item, dtype.inner) for item in value)
    return value is None or (_TYPES.get(type(value)) == dtype and not (isinstance(value, int) and abs(value) > 1e38))


def _with_value(line: str, key: str, value: object) -> str:
    """The object on this line, with one key set. Of a repeated key the last counts, as it does on reading."""
    encoded = json.dumps(value, ensure_ascii=False, default=str)
    position, span = line.index("{") + 1, None
    is_empty = True
    while line[position := _skip(line, position)] != "}":
        name, position = _DECODER.raw_decode(line, position)
        start = _skip(line, position)
        _, position = _DECODER.raw_decode(line, start)
        span, is_empty = (start, position) if name == key else span, False
    if span is not None:
        return line[: span[0]] + encoded + line[span[1] :]
    return (
        f"{line[:position]}{'' if is_empty else ', '}{json.dumps(key, ensure_ascii=False)}: {encoded}{line[position:]}"
    )


def _skip(line: str, position: int) -> int:
    found = _BEFORE_TOKEN.match(line, position)
    assert found is not None
    return found.end()
