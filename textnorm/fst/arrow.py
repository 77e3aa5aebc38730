"""The decoder on a Polars String series, through the Arrow buffers that both sides share."""

from collections.abc import Iterator, Sequence
from typing import Any

import nanoarrow as na
import polars as pl

from textnorm.core.columns import EDITS, lists
from textnorm.fst._arrow import Edits, Memory, StringViews
from textnorm.fst._decoder import Decoder

_OFFSET_BYTES = 8


def normalize_series(decoder: Decoder, series: pl.Series) -> tuple[pl.Series, list[Sequence[int]]]:
    """Returns the normalized series and, for each of its chunks, the count of edits by rule."""
    chunks = [series.clear()]
    counts: list[Sequence[int]] = []
    for views in _chunks(series):
        validity, starts, data, by_rule = views.rewrite(decoder, None)
        chunks.append(_strings(starts, data, validity).alias(series.name))
        counts.append(by_rule)
    changed = pl.concat(chunks)
    return changed.zip_with(changed.is_not_null(), series), counts


def edits_of_series(decoder: Decoder, names: Sequence[tuple[str, str]], series: pl.Series) -> pl.Series:
    """Returns each row's edits as a list of structs. `names` has each rule's class and name."""
    kinds, rules = map(pl.Series, zip(*names, strict=True))
    chunks = [pl.Series(dtype=EDITS)]
    for views in _chunks(series):
        edits = Edits()
        views.rewrite(decoder, edits)
        numbers = _integers(edits.rule)
        fields = pl.DataFrame(
            {name: _integers(getattr(edits, name)) for name in ("start", "end", "output_start", "output_end")}
            | {
                "original": _strings(edits.original_starts, edits.original),
                "replacement": _strings(edits.replacement_starts, edits.replacement),
                "kind": kinds.gather(numbers),
                "rule": rules.gather(numbers),
            }
        )
        chunks.append(lists(fields.to_struct(), _integers(edits.row_counts)).alias(""))
    return pl.select(pl.when(series.is_not_null()).then(pl.concat(chunks))).to_series().alias(series.name)


def _chunks(series: pl.Series) -> Iterator[StringViews]:
    for array in na.c_array_stream(series):
        if array.length:
            view = array.view()
            # The last buffer only lists the sizes of the others.
            validity, views, *data, _ = (
                memoryview(buffer).cast("B") if len(buffer) else memoryview(b"") for buffer in view.buffers
            )
            yield StringViews(validity, views, data, array.offset, array.length)


def _strings(starts: Memory, data: Memory, validity: Memory | None = None) -> pl.Series:
    return _series(na.large_string(), len(starts) // _OFFSET_BYTES - 1, [validity, starts, data])


def _integers(values: Memory) -> pl.Series:
    return _series(na.int64(), len(values) // _OFFSET_BYTES, [None, values])


def _series(schema: Any, length: int, buffers: list[Memory | None]) -> pl.Series:
    return pl.Series(na.c_array_from_buffers(schema, length, buffers, validation_level="none"))
