"""A column of text as typed values. Cells that are one plain record never become Python objects."""

from collections.abc import Iterator
from typing import NamedTuple

import polars as pl

from textnorm.tasks.values.cells import DECIMAL_DIGITS, EXACT_FLOATS, CellError, CellParser
from textnorm.tasks.values.conversion import conversion
from textnorm.tasks.values.finder import finder
from textnorm.tasks.values.records import CLOSE, OPEN, SECONDS, is_currency

_OTHER_TYPES = {"date": pl.Date(), "time": pl.Time(), "duration": pl.Duration("us"), "phone": pl.String()}


class Failure(NamedTuple):
    row: int
    cell: str
    cause: str


def type_of(parser: CellParser) -> pl.DataType:
    number = pl.Float64() if parser.decimals is None else pl.Decimal(DECIMAL_DIGITS, parser.decimals)
    if parser.kind == "money":
        return pl.Struct({"amount": number, "currency": pl.String})
    return _OTHER_TYPES.get(parser.kind, number)


def parsed(parser: CellParser, texts: pl.Series, *, strict: bool) -> tuple[pl.Series, list[Failure]]:
    """Returns the values, with null for an empty cell and for a failure. With `strict`, the first failure ends it."""
    cells, dtype = texts.str.strip_chars(), type_of(parser)
    result = _plain(parser, cells) if parser.kind != "phone" else pl.repeat(None, len(cells), dtype=dtype, eager=True)
    is_left = result.is_null() & (cells != "").fill_null(False)
    if not is_left.any():
        return result, []
    distinct, causes = cells.filter(is_left).unique(maintain_order=True), dict[str, str]()

    def one_by_one() -> Iterator[object]:
        for cell in distinct:
            try:
                yield None if strict and causes else parser(cell)
            except (CellError, OverflowError, ValueError) as error:
                causes[cell] = str(error) if isinstance(error, CellError) else "is out of range"
                yield None

    places = cells.replace_strict(distinct, pl.int_range(len(distinct), eager=True), default=None)
    found = pl.Series(list(one_by_one()), dtype=dtype).gather(places)
    rows = cells.is_in(list(causes)).arg_true()
    failures = [Failure(row, cell, causes[cell]) for row, cell in zip(rows, cells.gather(rows), strict=True)]
    return pl.select(pl.when(is_left).then(found).otherwise(result)).to_series(), failures


def _plain(parser: CellParser, cells: pl.Series) -> pl.Series:
    """Returns null for each cell that needs a closer look."""
    records = finder(parser.lang).records.normalize_column(cells)[0]
    if parser.kind == "date":
        return records.str.to_date(f"{OPEN}date|%Y-%m-%d{CLOSE}", strict=False, cache=False)
    if parser.kind == "time":
        short, long = (records.str.to_time(f"{OPEN}time|{each}{CLOSE}", strict=False) for each in ("%R", "%T"))
        return short.fill_null(long)
    heads, tails = records.str.splitn("|", 2).struct.unnest()
    tails = tails.str.strip_suffix(CLOSE)
    amounts = tails.cast(pl.Float64, strict=False)
    is_plain = (amounts.abs() < EXACT_FLOATS).fill_null(False)
    found = [head for head in heads.filter(is_plain).unique() if head.startswith(OPEN)]
    renamed = finder(parser.lang).region.units
    units = {head: [renamed.get(each, each) for each in head[1:].split("/")] for head in found}
    value = pl.lit(amounts)
    if parser.decimals is not None:
        fits = tails.str.contains(rf"^-?\d+(?:\.\d{{0,{parser.decimals}}})?$") & (parser.kind != "measure")
        value = pl.when(fits).then(tails.cast(pl.Decimal(DECIMAL_DIGITS, parser.decimals), strict=False))
    result = _in_unit(parser, heads, value, units)
    return pl.select(pl.when(is_plain & value.is_not_null()).then(result).cast(type_of(parser))).to_series()


def _in_unit(parser: CellParser, heads: pl.Series, value: pl.Expr, units: dict[str, list[str]]) -> pl.Expr:
    def by_head(values: dict[str, object], dtype: type[pl.DataType]) -> pl.Expr:
        return pl.lit(heads.replace_strict(values, default=None, return_dtype=dtype))

    if parser.kind in ("number", "percent"):
        return pl.when(heads == OPEN + ("percent" if parser.kind == "percent" else "")).then(value)
    if parser.kind == "money":
        codes: dict[str, object] = {
            head: code
            for head, each in units.items()
            for code in each
            if is_currency(code) and not head.startswith(f"{OPEN}coin")
        }
        currency = by_head(codes, pl.String)
        known = currency.is_not_null() | (heads == OPEN)
        return pl.when(known).then(pl.struct(amount=value, currency=currency.fill_null(pl.lit(parser.unit, pl.String))))
    if parser.kind == "duration":
        sizes: dict[str, object] = {
            head: float(SECONDS[unit] * 10**6) for head, each in units.items() for unit in each if unit in SECONDS
        }
        microseconds = value * by_head(sizes, pl.Float64)
        is_exact = (microseconds == microseconds.round()) & (microseconds.abs() < EXACT_FLOATS)
        return pl.when(is_exact).then(microseconds).cast(pl.Int64)
    measures = ((head, unit) for head, each in units.items() for unit in reversed(each) if _is_measure(unit))
    ways = {head: way for head, unit in measures if (way := conversion(unit, str(parser.unit))) and not way.offset}
    times = by_head({head: float(way.factor.numerator) for head, way in ways.items()}, pl.Float64)
    return value * times / by_head({head: float(way.factor.denominator) for head, way in ways.items()}, pl.Float64)


def _is_measure(unit: str) -> bool:
    return unit.islower() and unit.partition(" ")[0] not in ("coin", "ordinal", "date", "phone")
