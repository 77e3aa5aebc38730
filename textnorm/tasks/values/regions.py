"""What a language tag settles beyond the words: the order of a date, the dollar, the gallon and the dialling code."""

from typing import NamedTuple

from textnorm import catalog

_HOME = {"en": "US", "hi": "IN", "ja": "JP", "pt": "BR", "zh": "CN"}  # any other has a country of its own code
_MONTH_FIRST = {("en", "US"), ("en", "PH")}
# Here the year comes first, or both orders are in use, so that 03/04/2025 has no sure reading.
_NO_ORDER = {"lt", "ja", "zh", ("en", "CA"), ("en", "ZA"), ("es", "US"), ("es", "PR")}
_DOLLARS = dict(
    pair.split("=")
    for pair in "AR=ARS AU=AUD CA=CAD CL=CLP CO=COP CU=CUP DO=DOP HK=HKD MX=MXN NZ=NZD SG=SGD TW=TWD UY=UYU".split()
)
_IMPERIAL = ("gallon", "quart", "pint", "fluid-ounce")


class Region(NamedTuple):
    """`units` renames those whose meaning depends on the place."""

    code: str
    order: str
    units: dict[str, str]


def region_of(lang: str) -> Region:
    tags = catalog.fallbacks(lang)
    language = tags[-1]
    named = (tag.partition("-")[2] for tag in tags)
    code = next((each for each in named if len(each) == 2), "").upper() or _HOME.get(language, language.upper())
    is_open = language in _NO_ORDER or (language, code) in _NO_ORDER
    order = "year" if is_open else "month" if (language, code) in _MONTH_FIRST else "day"
    units = {"$": _DOLLARS.get(code, "USD")}
    if code in ("GB", "IE"):
        units |= {name: f"{name}-imperial" for name in _IMPERIAL}
    return Region(code, order, units)
