"""Neighbours that make one value: 5 ft 11 in, 2 h 30 min, 3 dollars and 20 cents, 1万6千 and 5-10 kg."""

import unicodedata
from collections.abc import Iterable, Iterator
from fractions import Fraction

from textnorm.tasks.values.records import SECONDS, FoundValue, Value, decimal_of, is_currency, with_unit

# How many of the second unit the first one has
_PARTS = {
    ("mile", "yard"): 1760,
    ("yard", "foot"): 3,
    ("foot", "inch"): 12,
    ("stone", "pound"): 14,
    ("pound", "ounce"): 16,
    ("kilometer", "meter"): 1000,
    ("meter", "centimeter"): 100,
    ("tonne", "kilogram"): 1000,
    ("kilogram", "gram"): 1000,
    ("liter", "milliliter"): 1000,
    ("year", "month"): 12,
} | {(a, b): int(SECONDS[a] / SECONDS[b]) for a in SECONDS for b in SECONDS if SECONDS[a] > SECONDS[b]}


def joined(text: str, found: Iterable[FoundValue]) -> list[FoundValue]:
    compounds: list[FoundValue] = []
    for each in _with_dashes(found):
        is_linked = len(compounds) > 1 and compounds[-1].units == ("and",)
        earlier = compounds[-1 - is_linked] if compounds else None
        is_near = earlier and (is_linked or text[earlier.value.end : each.value.start] in ("", " ", "\u00a0"))
        if earlier and is_near and (both := _compound(text, earlier, each, is_linked)):
            compounds[-1 - is_linked :] = [both]
        else:
            compounds.append(each)
    result: list[FoundValue] = []
    for each in compounds:
        if len(result) > 1 and result[-1].units == ("to",) and (both := _range(text, result[-2], each)):
            result[-2:] = [both]
        else:
            result.append(each)
    return [each for each in result if each.units not in (("to",), ("and",))]


def _with_dashes(found: Iterable[FoundValue]) -> Iterator[FoundValue]:
    """A dash that touches the value before it is a link, and no minus sign."""
    end, is_unsure = -1, False
    for each in found:
        value, amount = each.value, each.amount
        if (
            value.start == end
            and amount is not None
            and amount.is_signed()
            and unicodedata.category(value.text[0]) in ("Pd", "Sm")
        ):
            yield FoundValue(value._replace(kind=""), ("to",))
            place = value._replace(start=value.start + 1, text=value.text[1:])
            positive = -value.value if value.kind == "duration" else amount.copy_abs()
            each = each._replace(value=place._replace(value=positive), amount=amount.copy_abs())
        elif value.start == end and is_unsure:
            each = FoundValue(value._replace(kind=""), ("?",))  # the rest of a code, as in 12x330ml
        yield each
        is_unsure = each.units == ("?",)
        end = value.end if value.kind or is_unsure else -1


def _span(text: str, first: FoundValue, second: FoundValue) -> Value:
    start, end = first.value.start, second.value.end
    return Value("", start, end, text[start:end], None)


def _compound(text: str, first: FoundValue, second: FoundValue, is_linked: bool) -> FoundValue | None:
    if first.amount is None or second.amount is None or second.amount < 0:
        return None
    large, small, place = abs(Fraction(first.amount)), Fraction(second.amount), _span(text, first, second)
    sign = -1 if first.amount.is_signed() else 1
    if second.units == ("coin",):
        # A coin that only one currency has goes with no other, and a comma may as well start a clause.
        currencies = tuple(each for each in first.units if is_currency(each) and second.value.unit in (None, each))
        is_apart = first.scale > 0 or "," in text[first.value.end : second.value.start]
        fits = currencies and not is_apart and small < 1 and large.denominator == 1
        return with_unit(place, decimal_of(sign * (large + small)), currencies) if fits else None
    if (
        first.scale > 0
        and not is_linked
        and first.units == ("",)
        and small < 10**first.scale
        and large % 10**first.scale == 0
    ):
        if first.value.end == second.value.start and not second.scale and small < 10:
            return FoundValue(place, ("?",))  # 2万5 may be short for 25000
        # "5 million 30" may be two numbers.
        if second.scale or first.value.end == second.value.start:
            return with_unit(place, decimal_of(sign * (large + small)), second.units, second.scale)
    for pair in ((one, other) for one in first.units for other in second.units):
        if pair in _PARTS and large.denominator == 1 and small < _PARTS[pair]:
            return with_unit(place, decimal_of(sign * (large * _PARTS[pair] + small)), pair[1:])
    return None


def _range(text: str, first: FoundValue, second: FoundValue) -> FoundValue | None:
    low, high = first.amount, second.amount
    units = second.units if first.units == ("",) else first.units
    if low is None or high is None or second.units not in (units, ("",)) or "coin" in units:
        return None
    if first.units != ("",) and second.units == ("",) and not is_currency(units[0]):
        return None
    # In "5 to 10 million", the scale word serves both.
    if second.scale and not first.scale and low.scaleb(second.scale) < high:
        low = decimal_of(Fraction(low) * 10**second.scale)
    if low >= high:
        return None
    return FoundValue(
        _span(text, first, second)._replace(kind="range", value=(low, high), unit=units[0] or None), units
    )
