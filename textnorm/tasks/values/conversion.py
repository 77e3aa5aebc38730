"""Units into other units, by pint, and telephone numbers into E.164, by phonenumbers."""

from fractions import Fraction
from functools import cache
from typing import Any, NamedTuple

from textnorm.core.errors import MissingExtraError, SettingError

# CLDR's names that pint spells otherwise, or gives another meaning
_IN_PINT = {
    "horsepower-metric": "metric_horsepower",
    "millimeter-ofhg": "mmHg",
    "nautical-mile": "nautical_mile",
    "fluid-ounce": "fluid_ounce",
    "pound-force-per-square-inch": "psi",
    "revolution-per-minute": "rpm",
    "barrel": "oil_barrel",
    "decibel": "dB",
}


class Conversion(NamedTuple):
    factor: Fraction = Fraction(1)
    offset: Fraction = Fraction(0)


@cache
def _registry() -> Any:
    try:
        import pint
    except ImportError:
        raise MissingExtraError.of("converting units", "values") from None
    return pint.UnitRegistry(non_int_type=Fraction)


def _unit(name: str) -> Any:
    plain, imperial = name.removesuffix("-imperial"), name.endswith("-imperial")
    spelled = "imperial_" + plain.replace("-", "_") if imperial else _IN_PINT.get(name, name.replace("-", " "))
    return _registry().parse_units(spelled)


def require_unit(name: str) -> None:
    _registry()
    try:
        _unit(name)
    except Exception:  # pint's parser raises many kinds
        raise SettingError(f"unknown unit {name!r}. Give its name in CLDR, such as liter or square-meter.") from None


@cache
def conversion(source: str, target: str) -> Conversion | None:
    """Returns None if the two measure different things."""
    if source == target:
        return Conversion()
    one, other = _unit(source), _unit(target)
    # To pint, an angle, a percentage and a byte all have no dimension, but their root units differ.
    if "decibel" in (source, target) or _registry().get_root_units(one)[1] != _registry().get_root_units(other)[1]:
        return None
    zero, unit = (Fraction(_registry().Quantity(Fraction(each), one).to(other).magnitude) for each in (0, 1))
    return Conversion(unit - zero, zero)


def phone_library() -> Any:
    try:
        import phonenumbers
    except ImportError:
        raise MissingExtraError.of("parsing telephone numbers", "values") from None
    return phonenumbers


def e164(text: str, region: str) -> str | None:
    """Returns None unless the text holds one valid number, with no extension and no other digit."""
    library = phone_library()
    matches = list(library.PhoneNumberMatcher(text, region, leniency=library.Leniency.POSSIBLE))
    if len(matches) != 1 or any(map(str.isdigit, text[: matches[0].start] + text[matches[0].end :])):
        return None
    number = matches[0].number
    is_whole = library.is_valid_number(number) and not number.extension
    return str(library.format_number(number, library.PhoneNumberFormat.E164)) if is_whole else None
