"""Time columns as numbers, and the check that each series goes forward."""

import re

import numpy as np
import polars as pl
from numpy.typing import NDArray

from textnorm.core.errors import InputError, SettingError
from textnorm.numeric.columns import Floats

_SECONDS = {"ms": 1e-3, "s": 1, "m": 60, "h": 3600, "d": 86_400, "w": 604_800}
_DURATION = re.compile(rf"([0-9]{{1,9}}(?:\.[0-9]+)?) ?({'|'.join(_SECONDS)})")
_ISO_FORMATS = ("%Y-%m-%d %H:%M:%S%.f", "%Y-%m-%d %H:%M", "%Y-%m-%d")
_SHORT_DATE = (
    r"^(?:(?:0[1-9]|[12]\d|3[01])\.(?:0[1-9]|1[0-2])|(?:0?[1-9]|1[0-2])\.(?:19|20)\d\d|0[1-9]\.\d\d|1[0-2]\.[0-3]\d)$"
)
# The real part is the nearest float, and the imaginary part is what that leaves out. NumPy orders such pairs exactly.
Ticks = NDArray[np.complex128]
_LAST_DAY_NUMBER = 99_999_999


def duration(name: str, text: str) -> float:
    """In microseconds, as `ticks` gives dates."""
    if not (found := _DURATION.fullmatch(text)) or not float(found[1]):
        raise SettingError(f"'{name}' is {text!r}. Give a count of values, or a time such as 90s, 15m, 6h, 1d or 2w.")
    return float(found[1]) * _SECONDS[found[2]] * 1e6


def refuse_short_dates(column: pl.Series, for_numbers: str) -> None:
    """Texts such as 31.01 and 12.2023 would be put in order as decimal numbers."""
    if column.dtype == pl.String and len(column) and column.str.strip_chars().str.contains(_SHORT_DATE).all():
        raise InputError(
            f"the column {column.name!r} holds {column[0]!r}, which may be a date or a number. "
            f'Give dates a year and a time_format such as "%d.%m.%Y", or {for_numbers}.'
        )


def ticks(column: pl.Series, time_format: str | None, *, needs_dates: bool = False) -> Ticks:
    """Returns dates in microseconds, and numbers as they are."""
    times = _parsed(column, time_format)
    if needs_dates and times.dtype.is_numeric() and len(times):
        raise InputError(f"a length of time needs dates, and {column.name!r} holds numbers. See pl.from_epoch.")
    rest = np.zeros(len(times))
    if times.dtype.is_temporal():
        times = times.cast(pl.Duration("ns")) if times.dtype == pl.Time else times
        if getattr(times.dtype, "time_unit", "") == "ns":
            times, rest = times.to_physical() // 1000, (times.to_physical() % 1000).to_numpy() / 1000
        else:
            times = times.cast(pl.Duration("us")).to_physical() if times.dtype == pl.Duration else times.dt.epoch("us")
        if column.dtype == pl.String:
            digits = column.str.extract(r":\d\d\.\d{6}(\d+)").fill_null("0")
            rest = ("0." + digits).cast(pl.Float64).to_numpy()
    nearest = times.cast(pl.Float64)
    if times.dtype.is_integer() or (column.dtype == pl.String and times.dtype.is_float()):
        whole = (times if times.dtype.is_integer() else column.str.strip_chars()).cast(pl.Int128, strict=False)
        rest = rest + (whole - nearest.cast(pl.Int128, strict=False)).cast(pl.Float64).fill_null(0).to_numpy()
    return np.asarray(nearest.to_numpy() + 1j * rest)


def days(column: pl.Series, time_format: str | None) -> Floats:
    """The day by the column's own clock. A number is taken to count days."""
    times = _parsed(column, time_format, is_local=True)
    if times.dtype in (pl.Date, pl.Datetime):
        return times.dt.date().cast(pl.Float64).to_numpy()
    if not times.dtype.is_numeric() or (times.abs() > _LAST_DAY_NUMBER).any():
        raise InputError(f"the column {column.name!r} holds neither dates nor numbers of days. See pl.from_epoch.")
    return times.cast(pl.Float64).floor().to_numpy()


def _parsed(column: pl.Series, time_format: str | None, *, is_local: bool = False) -> pl.Series:
    times = column
    if column.dtype == pl.String:
        times = _from_text(column.str.strip_chars(), time_format, is_local)
    elif not (column.dtype.is_numeric() or column.dtype.is_temporal()):
        raise InputError(f"the column {column.name!r} holds {column.dtype}, not times. Name another as 'time'.")
    if len(wrong := column.filter(~times.is_finite().fill_null(False) if times.dtype.is_float() else times.is_null())):
        raise InputError(
            f"the column {column.name!r} holds {wrong[0]!r:.40}, which is no time. "
            'Write it as 2024-12-31 23:59, or give the step a time_format such as "%d.%m.%Y %H:%M".'
        )
    return times


def _from_text(cells: pl.Series, time_format: str | None, is_local: bool) -> pl.Series:
    """No format is guessed, since 01/02 could be read one way in one batch and another way in the next."""
    formats = [time_format] if time_format else [*_ISO_FORMATS, *(each + "%#z" for each in _ISO_FORMATS[:2])]
    if not time_format:
        if not cells.str.contains(r"^\d{4}-\d\d-").any():
            return cells.str.replace(",", ".", literal=True).cast(pl.Float64, strict=False)
        cells = cells.str.replace("T", " ", literal=True).str.replace("Z$", "+00:00")
        cells = cells.str.replace(r"(:\d\d(?:\.\d+)?) ?[-+]\d\d:?(?:\d\d)?$", "$1") if is_local else cells
    times = pl.repeat(None, len(cells), dtype=pl.Datetime("us"), eager=True)
    for each in formats:
        if times.has_nulls():
            times = times.fill_null(
                cells.str.to_datetime(each, time_unit="us", strict=False).dt.replace_time_zone(None)
            )
    return times


class Clock:
    """Numbers the series, and keeps the latest time of each."""

    def __init__(self) -> None:
        self._numbers: dict[str, int] = {}
        self._latest = np.empty(0, np.complex128)
        self.has_started = False

    def series(self, keys: pl.Series) -> NDArray[np.int64]:
        distinct = keys.unique(maintain_order=True)
        numbers = [self._numbers.setdefault(key, len(self._numbers)) for key in distinct.to_list()]
        if len(self._numbers) > len(self._latest):
            self._latest = np.append(self._latest, np.full(len(self._numbers), -np.inf))
        return keys.replace_strict(distinct, numbers, return_dtype=pl.Int64).cast(pl.Int64).to_numpy()

    def advance(self, series: NDArray[np.int64], times: Ticks, column: pl.Series) -> None:
        """If a series goes back, nothing is kept of this batch."""
        order = np.argsort(series, kind="stable")
        owners, own = series[order], times[order]
        before = np.where(np.append(False, owners[1:] == owners[:-1]), np.roll(own, 1), self._latest[owners])
        if len(late := order[own < before]):
            raise InputError(
                f"the column {column.name!r} goes back in time at {column[int(late.min())]}. "
                "Sort the rows, or set sort = true, or name the column that tells the series apart as 'by'."
            )
        np.maximum.at(self._latest, series, times)
        self.has_started = True
