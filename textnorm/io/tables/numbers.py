"""Numbers that were saved as text, with a decimal point or a decimal comma."""

from collections.abc import Iterable

import polars as pl

from textnorm.core.errors import InputError

_MISSING = ["", "na", "n/a", "#n/a", "null", "none"]
_GAPS = "[ \u00a0\u202f\u2009'’]"
_AMBIGUOUS = r"^[-+]?[1-9]\d{0,2}[.,]\d{3}$"  # a thousand and more, or three decimals


def _written_with(mark: str) -> str:
    grouping = "[,]" if mark == "." else "[.]"
    whole = rf"(\d*|[1-9]\d{{0,2}}(({grouping}|{_GAPS})\d{{2,3}})*({grouping}|{_GAPS})\d{{3}})"
    return rf"^[-+]?{whole}([{mark}]\d*)?([eE][-+]?\d+)?$"


def _tidied(cells: pl.Series) -> pl.Series:
    return cells.str.strip_chars().str.replace("−", "-", literal=True)


def decimal_mark(columns: Iterable[pl.Series], separator: str = "") -> str:
    """The mark that most of the telling cells have, or "" if nothing shows it."""
    cells = _tidied(pl.concat([pl.Series(dtype=pl.String), *(column.alias("") for column in columns)]))
    commas, points = (cells.str.contains(_written_with(mark)) for mark in ",.")
    if lead := int((commas & ~points).sum()) - int((points & ~commas).sum()):
        return "," if lead > 0 else "."
    # Spreadsheets separate fields with semicolons where the comma is taken.
    return "," if separator == ";" and (commas & cells.str.contains(",", literal=True)).any() else ""


def parsed(column: pl.Series, mark: str) -> pl.Series:
    """`mark` decides only the cells that can be read both ways."""
    numbers = column.cast(pl.Float64, strict=False)
    if mark != "," and numbers.null_count() == column.null_count():
        return numbers
    cells = _tidied(column)
    commas, points = (cells.str.contains(_written_with(each)) for each in ",.")
    if not mark and len(unclear := column.filter(cells.str.contains(_AMBIGUOUS) & cells.str.contains(","))):
        raise InputError(
            f"in the column {column.name!r}, the comma of {unclear[0]!r} may mark decimals or thousands. "
            'Give the step decimal = "," or decimal = ".".'
        )
    bare = cells.str.replace_all(_GAPS, "")
    numbers = pl.select(
        pl.when(commas & (~points | (mark == ",")))
        .then(bare.str.replace_all(".", "", literal=True).str.replace(",", ".", literal=True))
        .when(points)
        .then(bare.str.replace_all(",", "", literal=True))
        .otherwise(cells)
        .cast(pl.Float64, strict=False)
    ).to_series()
    if len(wrong := column.filter(numbers.is_null() & ~cells.str.to_lowercase().is_in(_MISSING))):
        raise InputError(
            f"the column {column.name!r} holds {wrong[0][:40]!r}, which is no number. "
            "Fix or empty that cell, or name another column."
        )
    return numbers.alias(column.name)
