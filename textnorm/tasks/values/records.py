"""Values, and the records from which they are read.

The grammar writes a record as \\x02, a unit, a bar, an amount and \\x03. In place of the unit it may have "ordinal",
"date", "time", "elapsed", "phone", "coin", a link ("to" or "and"), or "?" for digits that it cannot read.
An amount is a decimal or a fraction such as 2+3/4,
which an exponent (e6), a power (^2) or a factor (*12) may follow.
"""

import re
from datetime import date, time, timedelta
from decimal import Context, Decimal, Inexact
from fractions import Fraction
from typing import Any, NamedTuple

from textnorm.tasks.values.regions import Region

OPEN, CLOSE = "\x02", "\x03"
_SIZES = {"week": "604800", "day": "86400", "hour": "3600", "minute": "60", "second": "1", "millisecond": "0.001"}
SECONDS = {unit: Fraction(size) for unit, size in _SIZES.items()}
_AMOUNT = re.compile(r"(-?)(?:(\d+)\+)?([\d.]+)(?:/(\d+))?(?:e(-?\d+))?(?:\*(\d+))?")
_EXACT, _ROUNDED = Context(prec=200, traps=[Inexact]), Context(prec=28)


class Value(NamedTuple):
    """`text[start:end]`, which is `text`, has this value. docs/values.md lists each kind's type and units."""

    kind: str
    start: int
    end: int
    text: str
    value: Any
    unit: str | None = None


class FoundValue(NamedTuple):
    """A value with what only `parse` needs. Its kind is empty if it is a link or cannot be read.

    `units` lists every meaning of its unit, and `scale` is the power of ten that a word such as million gave it.
    """

    value: Value
    units: tuple[str, ...]
    amount: Decimal | None = None
    scale: int = 0


def decimal_of(fraction: Fraction) -> Decimal:
    """Exact where a decimal can be, and otherwise with 28 digits."""
    try:
        return _EXACT.divide(fraction.numerator, fraction.denominator)
    except Inexact:
        return _ROUNDED.divide(fraction.numerator, fraction.denominator)


def _amount(text: str) -> tuple[Decimal, int]:
    if "^" in text:
        base, _, power = text.partition("^")
        return Decimal(f"{_ROUNDED.power(Decimal(base).copy_abs(), int(power)).copy_sign(Decimal(base)):f}"), 0
    sign, whole, number, divisor, exponent, factor = _AMOUNT.fullmatch(text).groups()  # type: ignore[union-attr]
    scale = int(exponent or 0)
    if not (divisor or factor):
        return Decimal(f"{Decimal(text):f}"), scale
    size = (int(whole or 0) + Fraction(number) / int(divisor or 1)) * int(factor or 1) * Fraction(10) ** scale
    return decimal_of(-size if sign else size), scale


def duration(seconds: Fraction) -> timedelta:
    if (microseconds := seconds * 10**6).denominator > 1 and seconds.denominator < 10**20:
        raise ValueError("finer than a microsecond")
    return timedelta(microseconds=round(microseconds))


def is_currency(unit: str) -> bool:
    return unit.isupper()


def with_unit(place: Value, amount: Decimal, units: tuple[str, ...], scale: int = 0) -> FoundValue:
    """Returns an amount in the first of `units`."""
    unit = units[0]
    if unit in SECONDS:
        value = place._replace(kind="duration", value=duration(Fraction(amount) * SECONDS[unit]), unit=None)
    else:
        kind = {"": "number", "percent": "percent"}.get(unit, "money" if is_currency(unit) else "measure")
        value = place._replace(kind=kind, value=amount, unit=unit or None)
    return FoundValue(value, units, amount, scale)


def read(record: str, place: Value, region: Region) -> FoundValue:
    """`place` has the span. A date or a time that does not exist gives no value."""
    unit, _, rest = record.strip(" ")[1:-1].partition("|")
    try:
        if unit in ("to", "and", "?"):
            return FoundValue(place, (unit,))
        if unit in _READERS:
            kind, reader = _READERS[unit]
            return FoundValue(place._replace(kind=kind, value=reader(rest)), (unit,))
        amount, scale = _amount(rest)
        if unit.startswith("coin"):
            code = region.units.get(unit[5:], unit[5:]) or None
            amount = amount.scaleb(-2, _EXACT)
            return FoundValue(place._replace(kind="money", value=amount, unit=code), ("coin",), amount)
        units = [region.units.get(each, each) for each in unit.split("/")]
        # Millions of pounds are money, and so are any pounds where people pay with them.
        if "GBP" in units and (scale > 0 or region.code == "GB"):
            units.sort(key=str.islower)
        return with_unit(place, amount, tuple(units), scale)
    except (ValueError, ArithmeticError):
        return FoundValue(place, ("?",))


def _date(text: str) -> date | str:
    """One with no year or no day stays text, as --04-03 or 2025-04."""
    if text.startswith("--"):
        date.fromisoformat(f"2000{text[1:]}-01"[:10])
        return text
    return date.fromisoformat(text) if text.count("-") == 2 else text


def _time(text: str) -> time:
    return time() if re.fullmatch(r"24(:00)+", text) else time.fromisoformat(text)


def _elapsed(text: str) -> timedelta:
    hours, minutes, seconds = map(int, text.split(":"))
    return timedelta(hours=hours, minutes=minutes, seconds=seconds)


_READERS: dict[str, tuple[str, Any]] = {
    "ordinal": ("ordinal", Decimal),
    "date": ("date", _date),
    "time": ("time", _time),
    "elapsed": ("duration", _elapsed),
    "phone": ("phone", str),
}
