"""Scores `textnorm.values` on the tests of Recognizers-Text. Odd lines are for tuning, and even lines are unread."""

import json
import math
import re
from collections.abc import Iterator
from datetime import date, timedelta
from decimal import Decimal
from pathlib import Path
from typing import Any

import textnorm

LANGUAGES = ("en", "de", "es")
_AMOUNTS = ("number", "currency", "dimension", "temperature")
_COINS = re.compile(r"cent|penny|pence|penique|céntimo", re.IGNORECASE)


def cases(corpora: Path, lang: str, name: str, *, unread: bool) -> Iterator[dict[str, Any]]:
    """Leaves out the cases that the peer itself does not run."""
    lines = (corpora / "values" / "recognizers" / lang / f"{name}.jsonl").read_text(encoding="utf-8").splitlines()
    for case in map(json.loads, lines[unread::2]):
        if "dotnet" not in case.get("NotSupported", "") + case.get("NotSupportedByDesign", ""):
            yield case


def _overlapping(case: dict[str, Any], result: dict[str, Any], lang: str) -> list[textnorm.Value]:
    start = result.get("Start", case["Input"].lower().find(result["Text"].lower()))
    end = start + len(result["Text"])
    return [each for each in textnorm.values(case["Input"], lang) if each.start < end and start < each.end]


def _has_amount(case: dict[str, Any], result: dict[str, Any], lang: str) -> bool:
    """The peer counts coins and feet, where we count the currency and inches."""
    wanted, unit = float(result["Resolution"]["value"].replace(",", ".")), result["Resolution"].get("unit") or ""
    found = _overlapping(case, result, lang)
    if len(found) != 1 or isinstance(found[0].value, date | str):
        return False
    value, factor = found[0].value, 100 if found[0].kind == "money" and _COINS.match(unit) else 1
    if isinstance(value, timedelta):
        return any(math.isclose(value.total_seconds(), wanted * size) for size in (1, 60, 3600, 86_400, 604_800))
    ends = value if isinstance(value, tuple) else [value]
    wanted *= 12 if (unit, found[0].unit) == ("Foot", "inch") else 1
    return any(isinstance(each, Decimal) and math.isclose(float(each) * factor, wanted, rel_tol=1e-9) for each in ends)


def amounts(corpora: Path, lang: str, *, unread: bool) -> Iterator[tuple[dict[str, Any], bool]]:
    """Yields each case that has an amount, and whether all of its amounts are found."""
    for name in _AMOUNTS:
        for case in cases(corpora, lang, name, unread=unread):
            if results := [each for each in case["Results"] if (each.get("Resolution") or {}).get("value")]:
                yield case, all(_has_amount(case, each, lang) for each in results)


def dates(corpora: Path, lang: str, *, unread: bool) -> Iterator[tuple[dict[str, Any], bool]]:
    """Yields each date whose text has its year in four digits and that has one reading, and whether it is found."""
    for case in cases(corpora, lang, "datetime", unread=unread):
        for result in case["Results"]:
            readings = (result.get("Resolution") or {}).get("values") or [{}]
            timex = readings[0].get("timex", "")
            if len(readings) == 1 and re.fullmatch(r"\d{4}-\d\d-\d\d", timex) and timex[:4] in result["Text"]:
                yield result, timex in [str(each.value) for each in _overlapping(case, result, lang)]


def rows(corpora: Path) -> Iterator[list[str]]:
    yield ["language", "what", "unread cases", "% right, unread", "% right, tuning"]
    for score in amounts, dates:
        for lang in LANGUAGES:
            halves = [[right for _, right in score(corpora, lang, unread=unread)] for unread in (True, False)]
            yield [
                lang,
                score.__name__,
                str(len(halves[0])),
                *(f"{100 * sum(each) / len(each):.1f}" for each in halves),
            ]
