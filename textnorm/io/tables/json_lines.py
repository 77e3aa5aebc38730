"""JSON Lines. Only the values that changed are written anew, so 1.50 and huge integers stay as they are."""

import json
import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from typing import Any, BinaryIO

import numpy as np
import polars as pl

from textnorm.core.columns import lists
from textnorm.core.errors import InputError, SettingError, unknown
from textnorm.io.tables import json_values
from textnorm.io.tables._scanning import scan_json_lines
from textnorm.io.tables.base import BadRow, Batch, Record, TableFile, as_text, folded, in_batches, scanned_batch
from textnorm.io.tables.json_values import DECODER, ExactKey, ShapeError, encoded, has_path, value_at
from textnorm.io.tables.nested import ITEMS, Keys, keys_of
from textnorm.io.tables.spans import ColumnSpans, Replacements, ScannedBlock, changed, cut
from textnorm.io.tables.text_lines import TextLines

SAMPLE_ROWS = 1000
_SURROGATE = re.compile("[\ud800-\udfff]")
_EXACT = 1 << 53  # a float holds every whole number up to this
_TYPES: dict[type, pl.DataType] = {str: pl.String(), int: pl.Float64(), float: pl.Float64(), bool: pl.Boolean()}


class JsonLines(TableFile):
    def open(self) -> None:
        """The first rows give the keys, and each wanted key's commonest type."""
        start = self._first_records()
        self._sample = rows = [each.values for each in start if isinstance(each, Record) and each.values is not None]
        if not rows and (bad := next((each for each in start if isinstance(each, BadRow)), None)):
            raise InputError(f"{self.place(bad.line)}: {bad.cause}")
        self.columns = list(dict.fromkeys(key for row in rows for key in row)) or self.wanted
        self._paths = {name: self._path(name) for name in self.wanted}
        self._holds_numbers: dict[str, bool] = {}
        self.schema = pl.Schema({name: self._type(name) for name in self.wanted})

    def _first_records(self) -> list[Record | BadRow]:
        self._source = TextLines(self.path, self.reading)
        return list(self._parsed(self._source.peek(SAMPLE_ROWS)))

    def _all_records(self, whole: bool) -> Iterator[Record | BadRow]:
        may_scan = not whole and self._suits_scanning()
        return self._source.records(self._checked(self._parsed(self._source)), self._scan, lambda: may_scan)

    def _path(self, name: str) -> Keys:
        own = [key for key in self.columns if key == name] or [k for k in self.columns if folded(k) == folded(name)]
        keys = (own[0],) if own else keys_of(name)
        if self._sample and not any(has_path(row, keys) for row in self._sample):
            known = {path for row in self._sample for path in json_values.paths_of("", row)}
            raise unknown("column", name, sorted(known)[:40], f"in {self.name}")
        # Where one row has two spellings, they are different keys.
        for row in self._sample:
            spellings = {path for path in json_values.paths_of("", row) if folded(path) == folded(name)}
            if len(spellings) > 1 and name not in spellings:
                raise InputError(f"{self.name} has {len(spellings)} keys named {name!r}. Spell one as it does.")
            if len(spellings) > 1:
                return tuple(map(ExactKey, keys))
        return keys

    def _type(self, name: str) -> pl.DataType:
        values = []
        for row in self._sample:
            try:
                values.append(value_at(row, self._paths[name]))
            except ShapeError:
                continue  # the row is reported when its turn comes
        if (dtype := _commonest_type(values, self._paths[name].count(ITEMS))) is None:
            inner = dict.fromkeys(path for value in values for path in json_values.paths_of(name, value))
            examples = " or ".join(repr(path) for path in list(inner)[:8] if path != name)
            raise SettingError(f"in {self.name}, {name!r} holds records. Name a value inside them: {examples}.")
        self._holds_numbers[name] = dtype == pl.Float64
        return self._number_type(name, values) if dtype == pl.Float64 else dtype

    def _kind(self, name: str) -> pl.DataType:
        return pl.Float64() if self._holds_numbers[name] else self.schema[name]

    def _number_type(self, name: str, values: list[Any]) -> pl.DataType:
        """Whole numbers stay whole where they tell rows apart, and where a float would round them."""
        numbers = [value for value in values if type(value) in (int, float)]
        is_large = any(type(value) is int and abs(value) > _EXACT for value in numbers)
        if not is_large and (name in self.reading.numbers or name not in self.reading.keys):
            return pl.Float64()
        return _exact_type(numbers)

    def _parsed(self, lines: Iterable[tuple[int, str]]) -> Iterator[Record | BadRow]:
        for number, text in lines:
            if not text.strip():
                yield Record(number, text)
                continue
            cause = self._source.fault(text)
            try:
                values = DECODER.decode(text)
            except (ValueError, RecursionError) as error:
                values, cause = None, cause or f"it is not JSON ({getattr(error, 'msg', error)})."
            if not cause and isinstance(values, dict):
                yield Record(number, text, values)
            else:
                advice = " For one array of objects, pass --format json." if text.lstrip()[0] == "[" else ""
                yield BadRow(number, f"{cause or 'it is not an object.'} Write one {{...}} on each line.{advice}", text)

    def _checked(self, records: Iterable[Record | BadRow]) -> Iterator[Record | BadRow]:
        wanted = [(name, keys, self._kind(name)) for name, keys in self._paths.items()]
        for record in records:
            if isinstance(record, Record) and record.values is not None:
                try:
                    for name, keys, dtype in wanted:
                        if not _fits(value := value_at(record.values, keys), dtype):
                            raise ShapeError(f"the value of {name!r} is not a valid {dtype}, as in other rows. Fix it.")
                        if value is None and not has_path(record.values, keys[:1]):
                            self.notes[f"rows without the key {keys[0][:12]!r}"] += 1
                except ShapeError as error:
                    record = BadRow(record.line, str(error), record.text)
            yield record

    def _suits_scanning(self) -> bool:
        """Whether all values are texts, in at most one list, and all new keys stand at the top level."""
        added = [self._target(name) for name in self.written if name not in self._paths]
        types = [(self._kind(name), keys.count(ITEMS)) for name, keys in self._paths.items()]
        is_text = all(pair in ((pl.String, 0), (pl.List(pl.String), 1)) for pair in types)
        return bool(types) and is_text and all(len(keys) == 1 for keys in added)

    def _scan(self, data: bytes, line: int) -> tuple[ScannedBlock, int, int] | None:
        if any(each in data for name in self.written if name not in self._paths for each in _spellings(name)):
            return None
        columns, frame = {}, {}
        for name, keys in self._paths.items():
            if (found := scan_json_lines(data, list(map(_spellings, keys)))) is None:
                return None
            (lines, starts, tails, ends, counts), (first, last) = (np.ascontiguousarray(each.T) for each in found)
            written = cut(data, first, last)
            values = json_values.decoded_column(written)
            columns[name] = ColumnSpans(first, last, written, values, np.repeat(lines, counts))
            frame[name] = lists(values, pl.Series(counts)) if ITEMS in keys else values
        return (
            ScannedBlock(data, lines + line, starts, tails, ends, columns, pl.DataFrame(frame)),
            len(data),
            len(lines),
        )

    def batches(self, whole: bool = False) -> Iterator[Batch]:
        others: pl.Schema | None = None
        # For another format, nested records become structs, in which the steps find their paths.
        paths = {name: keys for name, keys in self._paths.items() if not whole or len(keys) == 1 or not self._sample}
        for records, bad_rows in in_batches(self._all_records(whole)):
            if batch := scanned_batch(records, bad_rows):
                yield batch
                continue
            rows = [record for record in records if record.values is not None]
            frame = pl.DataFrame([self._wanted_column(name, rows, whole) for name in paths])
            if whole and (rows or self._sample):
                values = [row.values for row in rows] or self._sample
                rest = self._other_columns(values, rows[0].line if rows else 1, others)[: len(rows)]
                others = rest.schema
                named = {keys[0]: name for name, keys in paths.items()}
                order = dict.fromkeys(named.get(key, key) for key in [*self.columns, *others])
                frame = pl.DataFrame([*frame, *rest])
                frame = frame.select(pl.selectors.by_name([name for name in order if name in frame]))
            yield Batch(frame, [row.line for row in rows], records, bad_rows)

    def _wanted_column(self, name: str, rows: list[Record], whole: bool) -> pl.Series:
        values, dtype = [value_at(row.values, self._paths[name]) for row in rows], self.schema[name]
        if self._holds_numbers[name] and any(value is not None for value in values):
            own = self._number_type(name, values)
            if whole and own != dtype and not _is_exact_in(values, dtype):
                raise InputError(
                    f"{self.place(rows[0].line)} or after: the numbers of {name!r} have another type than in the "
                    "first rows. Write the output as .jsonl."
                )
            dtype = dtype if whole else own
        return _series(name, values, dtype)

    def _other_columns(self, rows: list[dict[str, Any]], line: int, schema: pl.Schema | None) -> pl.DataFrame:
        """For another format. The first batch sets the columns and their types."""
        own = [keys[0] for keys in self._paths.values() if len(keys) == 1]
        keys = list(dict.fromkeys(key for row in rows for key in row if key not in own))
        # Another spelling of a wanted key is that key, unless a row has both.
        spellings = {key: each for key in keys for each in own if type(each) is str and folded(each) == folded(key)}
        keys = [k for k in keys if k not in spellings or any(k in row and spellings[k] in row for row in rows)]
        try:
            if schema is not None and (late := [key for key in keys if key not in schema]):
                raise ValueError(f"the key {late[0]!r} is missing from the first rows")
            found = pl.DataFrame([_column(key, [row.get(key) for row in rows]) for key in schema or keys])
            if schema is None:
                return found
            for column in found:
                if not _suits(column, schema[column.name]):
                    raise ValueError(f"the key {column.name!r} has another type than in the first rows")
            return found.cast(schema)
        except (ValueError, TypeError, OverflowError, pl.exceptions.PolarsError) as error:
            cause = str(error).partition("\n")[0]
            raise InputError(f"{self.place(line)} or after: {cause}. Write the output as .jsonl.") from None

    def _target(self, name: str) -> Keys:
        """A new name is a path if it stands beside one that is read."""
        if name in self._paths:
            return self._paths[name]
        keys = keys_of(name)
        is_beside = any(keys_of(each)[:-1] == keys[:-1] for each, own in self._paths.items() if own[1:])
        return keys if is_beside and keys[-1] != ITEMS else (name,)

    def write(self, batches: Iterator[Batch], written: Sequence[str], stream: BinaryIO) -> None:
        targets = {name: self._target(name) for name in written}
        for batch in batches:
            pieces = []
            for record, results in batch.results(written):
                if isinstance(record.values, ScannedBlock):
                    pieces.append(self._block(record.values, batch, written))
                else:
                    pieces.append(self._record(record, targets, results).encode())
            stream.write(b"".join(pieces))

    def _record(self, record: Record, targets: dict[str, Keys], results: Sequence[Any] | None) -> str:
        text, values = record.text, record.values
        for (name, keys), value in zip(targets.items(), results or (), strict=False):
            is_added = name not in self._paths
            if is_added or value != value_at(values, keys):
                values = values if text is record.text else DECODER.raw_decode(text, text.index("{"))[0]
                try:
                    found = list(json_values.changes(text, text.index("{"), values, keys, value, is_added=is_added))
                except ShapeError as error:
                    raise InputError(f"{self.place(record.line)}: {error}") from None
                text = json_values.applied(text, found)
        return text

    def _block(self, block: ScannedBlock, batch: Batch, written: Sequence[str]) -> bytes:
        frame, kept = block.results(batch.frame, batch.line_numbers)
        changes = []
        for name in written:
            column = frame[name]
            if name not in self._paths:
                members = f", {encoded(name)}: " + json_values.encoded_column(column)
                changes.append(Replacements(block.tails[kept], block.tails[kept], members))
                continue
            spans = block.columns[name]
            if ITEMS in self._paths[name]:
                lengths = block.frame[name].list.len().filter(kept)
                if not isinstance(column.dtype, pl.List) or column.list.len().ne_missing(lengths).any():
                    raise InputError(
                        f"{self.name}: the results do not fit the lists of {name!r}. Give the step an 'into'."
                    )
                column = column.explode(empty_as_null=False, keep_nulls=False)
            places, values = changed(spans, kept, column)
            changes.append(Replacements(spans.starts[places], spans.ends[places], json_values.encoded_column(values)))
        return block.spliced(kept, changes)


def _spellings(key: str) -> tuple[bytes, bytes]:
    return (b"", b"") if key == ITEMS else (encoded(key).encode(errors="replace"), json.dumps(key).encode())


def _exact_type(numbers: list[Any]) -> pl.DataType:
    """Returns a type that rounds none of the numbers, which is text if no other does."""
    whole = [value for value in numbers if type(value) is int]
    low, high = min(whole, default=0), max(whole, default=0)
    if len(whole) < len(numbers):
        return pl.Float64() if max(-low, high) <= _EXACT else pl.String()
    if low >= -(1 << 63) and high < 1 << 63:
        return pl.Int64()
    if low >= 0 and high < 1 << 64:
        return pl.UInt64()
    return pl.Decimal(38, 0) if max(-low, high) < 10**38 else pl.String()


def _is_exact_in(values: list[Any], dtype: pl.DataType) -> bool:
    return _series("", values, dtype).to_list() == values


def _suits(column: pl.Series, dtype: pl.DataType) -> bool:
    """Whether the column can take the type and lose nothing."""
    if column.dtype == dtype:
        return True
    if dtype.is_numeric() and column.dtype.is_numeric():
        return _is_exact_in(column.to_list(), dtype)
    frames = [pl.Series("", dtype=each).to_frame() for each in (dtype, column.dtype)]
    return pl.concat(frames, how="vertical_relaxed").dtypes == [dtype]


def _series(name: str, values: list[Any], dtype: pl.DataType) -> pl.Series:
    if dtype == pl.String:
        values = [value if value is None else as_text(value) for value in values]
    return pl.Series(name, values, dtype, strict=not dtype.is_numeric())


def _column(name: str, values: list[Any]) -> pl.Series:
    """Values of mixed types become text, where Polars would turn some of them into nulls."""
    kinds = {type(value) for value in values if value is not None}
    if kinds and kinds <= {int, float}:
        return _series(name, values, _exact_type([value for value in values if value is not None]))
    if len(kinds) > 1:
        return _series(name, values, pl.String())
    if kinds == {list}:
        items = _column(name, [item for value in values for item in value or ()])
        return lists(
            items, pl.Series([None if value is None else len(value) for value in values], dtype=pl.Int64)
        ).alias(name)
    if kinds == {dict} and (keys := dict.fromkeys(key for value in values for key in value or ())):
        fields = pl.DataFrame([_column(key, [(value or {}).get(key) for value in values]) for key in keys])
        is_there = pl.Series([value is not None for value in values])
        return pl.select(pl.when(is_there).then(fields.to_struct())).to_series().alias(name)
    return _series(name, values, pl.String()) if kinds == {dict} else pl.Series(name, values)


def _commonest_type(values: list[Any], least_depth: int) -> pl.DataType | None:
    """Returns None if most of the values are objects."""
    kinds = Counter(list if type(value) is list else _TYPES.get(type(value)) for value in values if value is not None)
    kind = list if least_depth else max(kinds, key=kinds.__getitem__, default=pl.String())
    if kind is not list:
        return kind  # type: ignore[return-value]
    inner = _commonest_type([item for each in values if type(each) is list for item in each], max(least_depth - 1, 0))
    return None if inner is None else pl.List(inner)


def _fits(value: object, dtype: Any) -> bool:
    if isinstance(value, str):
        return dtype == pl.String and (value.isascii() or not _SURROGATE.search(value))
    if isinstance(value, list):
        return isinstance(dtype, pl.List) and all(_fits(item, dtype.inner) for item in value)
    if type(value) in (int, float):
        return bool(dtype.is_numeric()) and not (isinstance(value, int) and abs(value) >= 10**38)
    return value is None or _TYPES.get(type(value)) == dtype
