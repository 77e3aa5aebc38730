"""A grammar stage on a Polars String series, through the Arrow buffers that both sides share."""

from collections import Counter
from collections.abc import Iterator
from typing import Any

import nanoarrow as na
import polars as pl

from textnorm.fst._arrow import Edits, Memory, StringViews
from textnorm.fst.stage import GrammarStage

_OFFSET_BYTES = 8


def normalize_series(stage: GrammarStage, series: pl.Series) -> tuple[pl.Series, Counter[str]]:
    """The normalized series, and its edits by class."""
    chunks = [series.clear()]
    by_class: Counter[str] = Counter()
    for views in _chunks(series):
        validity, starts, data, by_rule = views.rewrite(stage._decoder, None)
        chunks.append(_strings(starts, data, validity).alias(series.name))
        by_class += stage._by_class(by_rule)
    changed = pl.concat(chunks)
    return changed.zip_with(changed.is_not_null(), series), by_class


def edits_of_series(stage: GrammarStage, series: pl.Series) -> Iterator[pl.Series]:
    """For each chunk of the series, each row's edits as a list of structs. A null has none."""
    kinds, rules = map(pl.Series, zip(*stage._names, strict=True))
    for views in _chunks(series):
        edits = Edits()
        views.rewrite(stage._decoder, edits)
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
        yield lists(fields.to_struct(), _integers(edits.row_counts))


def lists(items: pl.Series, lengths: pl.Series) -> pl.Series:
    """Cuts a series into lists of the given lengths. A null length gives a null."""
    length = pl.col("length")
    frame = pl.DataFrame({"length": lengths})
    rows = frame.select(pl.int_range(pl.len()).repeat_by(length).explode(empty_as_null=False, keep_nulls=False))
    filled = pl.DataFrame({"row": rows.to_series(), "item": items}).group_by("row", maintain_order=True).agg("item")
    places = frame.select(pl.when(length > 0).then((length > 0).cum_sum()).when(length == 0).then(0))
    return items.clear().implode().append(filled["item"]).gather(places.to_series())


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
