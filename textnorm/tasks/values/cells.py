"""The one value that a cell of a table must hold."""

import re
from dataclasses import dataclass
from datetime import date, time, timedelta
from decimal import Decimal
from fractions import Fraction
from typing import Any

import regex

from textnorm.core.errors import SettingError, unknown
from textnorm.tasks.values.conversion import conversion, e164, phone_library, require_unit
from textnorm.tasks.values.finder import finder
from textnorm.tasks.values.records import SECONDS, FoundValue, decimal_of, duration, is_currency

KINDS = ("number", "percent", "money", "measure", "date", "time", "duration", "phone")
DECIMAL_DIGITS = 38
EXACT_FLOATS = 2**53
_LONGEST = 1000
# Any of these beside a value would change it: <5, 5+, 5-, ~5, XY$5.
_CHANGES = regex.compile(r"[\p{N}\p{Sc}<>≤≥±~≈%‰^]")
_SIGN_BEFORE, _SIGN_AFTER = (
    regex.compile(r"(?:^|[^\p{L} ]) *[\p{Pd}−] *$|[.,]$"),
    regex.compile(r" *[\p{Pd}−+] *(?:$|\P{L})"),
)
_LETTER = regex.compile(r"\p{L}")


class CellError(Exception):
    """Its message ends a sentence that starts with the cell."""


@dataclass(frozen=True)
class CellParser:
    kind: str
    lang: str
    unit: str | None = None
    decimals: int | None = None
    region: str | None = None

    def __post_init__(self) -> None:
        if self.kind not in KINDS:
            raise unknown("kind", self.kind, KINDS)
        finder(self.lang)
        uses = {"unit": ("measure", "money"), "decimals": KINDS[:4], "region": ("phone",)}
        for name, kinds in uses.items():
            if getattr(self, name) is not None and self.kind not in kinds:
                raise SettingError(f"'{name}' is for {' and '.join(kinds)}, not for {self.kind}. Leave it out.")
        if self.decimals is not None and (type(self.decimals) is not int or not 0 <= self.decimals <= DECIMAL_DIGITS):
            raise SettingError(f"'decimals' is {self.decimals!r}. Give a whole number from 0 to {DECIMAL_DIGITS}.")
        if self.kind == "measure":
            if not isinstance(self.unit, str):
                raise SettingError("a measure needs the unit to give it in. Add one, such as unit='liter'.")
            require_unit(self.unit)
        if self.kind == "money" and not re.fullmatch("[A-Z]{3}", str("XXX" if self.unit is None else self.unit)):
            raise SettingError(f"the unit {self.unit!r} is no currency. Give its code in ISO 4217, such as EUR.")
        if self.kind == "phone" and self._region not in phone_library().SUPPORTED_REGIONS:
            raise SettingError(f"unknown region {self._region!r}. Give a country's code, such as region='GB'.")

    @property
    def _region(self) -> str:
        return str(self.region or finder(self.lang).region.code).upper()

    def __call__(self, cell: str) -> Any:
        """Raises CellError if the cell does not hold exactly one value of the kind."""
        if len(cell) > _LONGEST:
            raise CellError(f"is longer than {_LONGEST:,} characters")
        if self.kind == "phone":
            if number := e164(cell, self._region) or e164(finder(self.lang).written(cell), self._region):
                return number
            raise CellError(f"is not one valid telephone number in {self._region}, or has an extension")
        found = self._only(cell)
        result = getattr(self, f"_{self.kind}")(found, cell[: found.value.start], cell[found.value.end :])
        if result is None:
            unit = f" in {found.value.unit}" if found.value.unit else ""
            wanted = self.unit if self.kind == "measure" else self.kind
            raise CellError(f"holds a value of the kind {found.value.kind}{unit}, which gives no {wanted}")
        return result

    def _only(self, cell: str) -> FoundValue:
        found = finder(self.lang).find(cell)
        for each in found:
            if not each.value.kind:
                raise CellError(f"holds {each.value.text!r}, which is impossible or ambiguous in {self.lang}")
        if len(found) != 1:
            raise CellError(f"holds {len(found)} values" if found else f"holds no {self.kind}")
        before, after = cell[: found[0].value.start], cell[found[0].value.end :]
        # Accountants write a negative number in brackets.
        is_bracketed = before.strip() == "(" and after.strip() == ")" and self.kind in KINDS[:3]
        if _CHANGES.search(before + after) or _SIGN_BEFORE.search(before) or _SIGN_AFTER.match(after) or is_bracketed:
            raise CellError(f"has a sign beside {found[0].value.text!r} that may change it")
        return found[0]

    def _typed(self, amount: Decimal | Fraction) -> Decimal | float:
        if self.decimals is None:
            if (
                abs(Fraction(amount)) >= EXACT_FLOATS
                and amount == int(amount)
                and Decimal(repr(float(amount))) != amount
            ):
                raise CellError("has more digits than a float holds, so it needs 'decimals'")
            return float(amount)
        scaled = Fraction(amount) * 10**self.decimals
        if scaled.denominator > 1 or abs(scaled) >= 10**DECIMAL_DIGITS:
            raise CellError(f"does not fit {DECIMAL_DIGITS} digits with {self.decimals} decimals")
        return decimal_of(Fraction(amount))

    def _number(self, found: FoundValue, before: str, after: str) -> Any:
        if found.value.kind == "number" and _LETTER.search(after):
            raise CellError(f"has {after.strip()!r} after its number, which may be a unit or multiply it")
        return self._typed(found.value.value) if found.value.kind == "number" else None

    def _percent(self, found: FoundValue, before: str, after: str) -> Any:
        return self._typed(found.value.value) if found.value.kind == "percent" else None

    def _money(self, found: FoundValue, before: str, after: str) -> Any:
        if found.value.kind == "number" and _LETTER.search(before + after):
            raise CellError("has words that name no currency that we know")
        currency = next(filter(is_currency, found.units), None)
        if found.amount is None or not (currency or found.value.kind in ("number", "money")):
            return None
        return {"amount": self._typed(found.amount), "currency": currency or found.value.unit or self.unit}

    def _measure(self, found: FoundValue, before: str, after: str) -> Any:
        if found.amount is None or found.value.kind == "number" or found.units == ("coin",):
            return None
        units = (each for each in found.units if not is_currency(each))
        way = next(filter(None, (conversion(each, str(self.unit)) for each in units)), None)
        return way and self._typed(Fraction(found.amount) * way.factor + way.offset)

    def _date(self, found: FoundValue, before: str, after: str) -> date | None:
        if found.value.kind == "date" and isinstance(found.value.value, str):
            raise CellError("lacks a day or a year")
        return found.value.value if found.value.kind == "date" else None

    def _time(self, found: FoundValue, before: str, after: str) -> time | None:
        # 14 h is a time of day as well as a duration.
        if found.units == ("hour",) and found.value.text.endswith("h") and found.amount in range(24):
            return time(int(found.amount or 0))
        return found.value.value if found.value.kind == "time" else None

    def _duration(self, found: FoundValue, before: str, after: str) -> timedelta | None:
        value = found.value
        if value.kind == "time" and re.fullmatch(r"\d+:\d\d", value.text):
            raise CellError("may be hours and minutes, or minutes and seconds")
        if value.kind == "time" and re.fullmatch(r"\d+:\d\d:[\d.]+|\d+ ?h ?\d+(?: ?m\w*)?(?: ?\d+ ?s)?", value.text):
            hours = int(re.split(r"\D", value.text)[0])
            clock = value.value
            return timedelta(hours=hours, minutes=clock.minute, seconds=clock.second, microseconds=clock.microsecond)
        unit = next((each for each in found.units if each in SECONDS), None)
        if unit and found.amount is not None:
            return duration(Fraction(found.amount) * SECONDS[unit])
        return value.value if value.kind == "duration" else None
