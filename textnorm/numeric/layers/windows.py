"""From a frame to windows."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import polars as pl
import torch
from torch import Tensor
from torch.utils.data import Dataset

from textnorm.core.errors import InputError, SettingError, as_names, require_columns
from textnorm.numeric import times
from textnorm.numeric.base import require_number
from textnorm.numeric.columns import as_numbers, group_key, number_reader
from textnorm.numeric.pandas_frames import from_pandas, is_pandas


class WindowDataset(Dataset[tuple[Tensor, Tensor]]):
    """Pairs of a window, as (lookback, channels), and its answer. No window spans two series. Nulls become NaN.

    The answer is the next `horizon` rows of `targets`, by default all `columns`, or else the `label` of the
    window's last row. `by`, `time`, `time_format` and `sort` are as for the stages over time. A window whose answer
    has a gap is left out.
    """

    def __init__(
        self,
        frame: Any,
        columns: str | Sequence[str],
        *,
        lookback: int,
        horizon: int = 0,
        targets: str | Sequence[str] = (),
        label: str | None = None,
        stride: int = 1,
        by: str | Sequence[str] = (),
        time: str | None = None,
        sort: bool = False,
        dtype: torch.dtype = torch.float32,
        time_format: str | None = None,
    ) -> None:
        for name, value, least in ("lookback", lookback, 1), ("horizon", horizon, 0), ("stride", stride, 1):
            require_number(name, value, least, whole=True)
        if bool(horizon) == bool(label) or (sort and not time):
            raise SettingError("give the windows either a horizon or a label, and a time if they are to be sorted.")
        inputs, keys = as_names(columns, "columns"), as_names(by, "by")
        outputs = as_names(targets, "targets") or inputs
        read = list(dict.fromkeys([*inputs, *outputs, *keys, *filter(None, [time, label])]))
        frame = from_pandas(frame, read.__contains__) if is_pandas(frame) else frame
        require_columns(read, frame.collect_schema().names())
        rows = frame.lazy().select(pl.selectors.by_name(read)).collect()
        order, sizes = _by_series(rows, keys, time, time_format, sort)
        rows = rows[order]
        ends = np.cumsum(sizes)
        starts = [
            np.arange(end - size, end - lookback - horizon + 1, stride) for size, end in zip(sizes, ends, strict=True)
        ]
        self._starts = np.concatenate([np.empty(0, np.int64), *starts])
        self._lookback, self._horizon = lookback, horizon
        self._inputs = _tensor(rows, inputs, dtype)
        if label:
            self._starts = self._starts[rows[label].is_not_null().to_numpy()[self._starts + lookback - 1]]
            is_class = rows[label].dtype.is_integer() or rows[label].dtype in (pl.Boolean, pl.Enum)
            classes = is_class and rows[label].to_physical().cast(pl.Int64).fill_null(0).to_numpy()
            self._answers = torch.tensor(classes) if is_class else _tensor(rows, [label], dtype)[:, 0]
        else:
            self._answers = self._inputs if outputs == inputs else _tensor(rows, outputs, dtype)
        # One gap in an answer would make the loss of its whole batch NaN.
        has_gap = ~self._answers.isfinite().reshape(len(rows), len(outputs) if horizon else 1).all(dim=1).numpy()
        gaps, end = np.append(0, np.cumsum(has_gap)), self._starts + lookback + horizon
        self._starts = self._starts[gaps[end] == gaps[end - max(horizon, 1)]]
        if not len(self._starts):
            raise InputError(
                f"no series has the {lookback + horizon} rows that a window needs, with no gap in its answer. "
                "Shorten the windows."
            )

    def __len__(self) -> int:
        return len(self._starts)

    def __getitem__(self, index: int) -> tuple[Tensor, Tensor]:
        """Copies, since windows overlap."""
        start = int(self._starts[index])
        end = start + self._lookback
        answer = self._answers[end : end + self._horizon] if self._horizon else self._answers[end - 1]
        return self._inputs[start:end].clone(), answer.clone()


def _tensor(rows: pl.DataFrame, columns: Sequence[str], dtype: torch.dtype) -> Tensor:
    numbers = as_numbers(rows.lazy(), columns, number_reader(columns, None))
    return torch.tensor(rows.select(numbers.values()).to_numpy(order="c"), dtype=dtype)


def _by_series(
    rows: pl.DataFrame, by: Sequence[str], time: str | None, time_format: str | None, sort: bool
) -> tuple[list[int], list[int]]:
    """The order that puts each series together, and their sizes."""
    clock = times.Clock()
    series = clock.series(rows.with_columns(key=group_key(rows.schema, by))["key"])
    if time and not time_format:
        times.refuse_short_dates(rows[time], "cast numbers to Float64")
    ticks = times.ticks(rows[time], time_format) if time else np.zeros(len(rows), np.complex128)
    if time and not sort and len(rows):
        clock.advance(series, ticks, rows[time])
    return np.lexsort((ticks.imag, ticks.real, series)).tolist(), np.bincount(series).tolist()
