"""A block of regular records, whose values are cut out and put back with no Python object for a row."""

from collections.abc import Sequence
from typing import NamedTuple

import nanoarrow as na
import numpy as np
import polars as pl
from numpy.typing import NDArray

Numbers = NDArray[np.int64]


class Replacements(NamedTuple):
    starts: Numbers
    ends: Numbers
    texts: pl.Series


class ColumnSpans(NamedTuple):
    """Where a column's values stand, how they are written there, and what they mean. `rows` gives each one's row."""

    starts: Numbers
    ends: Numbers
    written: pl.Series
    values: pl.Series
    rows: Numbers


class ScannedBlock(NamedTuple):
    """For each row: its line, its start, the place for new columns, and its end."""

    data: bytes
    lines: Numbers
    starts: Numbers
    tails: Numbers
    ends: Numbers
    columns: dict[str, ColumnSpans]
    frame: pl.DataFrame

    def results(self, frame: pl.DataFrame, lines: Numbers) -> tuple[pl.DataFrame, NDArray[np.bool_]]:
        """Takes a batch's rows and their lines. Returns those of this block, and which of its rows are among them."""
        first, end = np.searchsorted(lines, [self.lines[0], self.lines[-1] + 1])
        is_whole = end - first == len(self.lines)
        kept = np.ones(len(self.lines), bool) if is_whole else np.isin(self.lines, lines[first:end])
        return frame[int(first) : int(end)], kept

    def spliced(self, kept: NDArray[np.bool_], changes: Sequence[Replacements]) -> bytes:
        """Returns the block with the changes, and without the rows that are not kept."""
        blanks = pl.repeat("", int((~kept).sum()), dtype=pl.String, eager=True)
        parts = [
            each for each in (*changes, Replacements(self.starts[~kept], self.ends[~kept], blanks)) if len(each[0])
        ]
        if not parts:
            return self.data
        starts, ends = (np.concatenate([part[side] for part in parts]) for side in (0, 1))
        texts = pl.concat([part.texts.alias("") for part in parts])
        if len(parts) > 1:
            order = np.argsort(starts, kind="stable")
            starts, ends, texts = starts[order], ends[order], texts.gather(order)
        between = cut(self.data, np.append(np.int64(0), ends[:-1]), starts)
        joined: bytes = (between + texts).str.join("").cast(pl.Binary).item()
        return joined + self.data[ends[-1] :]


def cut(data: bytes, starts: Numbers, ends: Numbers) -> pl.Series:
    """Returns pieces of valid UTF-8 that come in order."""
    if not len(starts):
        return pl.Series(dtype=pl.String)
    offsets = np.column_stack([starts, ends]).ravel()
    array = na.c_array_from_buffers(na.large_string(), len(offsets) - 1, [None, offsets, data], validation_level="none")
    return pl.Series(array).gather_every(2)


def changed(spans: ColumnSpans, kept: NDArray[np.bool_], values: pl.Series) -> tuple[Numbers, pl.Series]:
    """Takes the new values of the kept rows. Returns the places in `spans` of those that differ, and those values."""
    places = np.flatnonzero(kept[spans.rows])
    old = spans.values if len(places) == len(spans.values) else spans.values.gather(places)
    differs = values.ne_missing(old) if values.dtype == pl.String else old.is_not_null() | values.is_not_null()
    return places[differs.to_numpy()], values.filter(differs)
