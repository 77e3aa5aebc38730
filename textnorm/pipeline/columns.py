"""A text stage on one Polars column."""

from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import Any

import polars as pl

from textnorm.core.chain import Chain
from textnorm.core.edits import Edit
from textnorm.core.errors import InputError
from textnorm.core.stage import TextStage
from textnorm.fst.arrow import edits_of_series, lists, normalize_series
from textnorm.fst.stage import GrammarStage

EDITS = pl.List(
    pl.Struct({name: pl.Int64 if kind is int else pl.String for name, kind in Edit.__annotations__.items()})
)


@dataclass(frozen=True)
class _Texts:
    """Texts on their way through a chain, which can tell by the count of edits whether they changed."""

    series: pl.Series = field(compare=False)
    edits: int


def text_type(dtype: pl.DataType, column: str) -> pl.DataType:
    """The type of a column once it is normalized."""
    if isinstance(dtype, pl.List):
        return pl.List(text_type(pl.Series(dtype=dtype.inner).dtype, column))
    if isinstance(dtype, pl.Categorical | pl.Enum):
        return pl.Categorical()
    if dtype in (pl.String, pl.Null):
        return pl.String()
    raise InputError(f"the column {column!r} holds {dtype}, not text. Name another column, or cast it to String.")


def normalize_column(stage: TextStage, column: pl.Series) -> tuple[pl.Series, Counter[str]]:
    """The normalized column, and its edits by class."""
    by_class: Counter[str] = Counter()

    def apply(part: TextStage, given: list[_Texts]) -> list[_Texts]:
        series = given[0].series
        if isinstance(part, GrammarStage):
            series, counts = normalize_series(part, series)
        else:
            results, counts = part._normalize_all(series.drop_nulls().to_list())
            series = pl.Series(_with_nulls(results, series), dtype=pl.String)
        by_class.update(counts)
        return [_Texts(series, given[0].edits + counts.total())]

    def normalized(texts: pl.Series) -> pl.Series:
        return Chain([stage], {})._through([_Texts(texts, 0)], apply)[0].series

    return _on_texts(normalized, column).cast(text_type(column.dtype, column.name)), by_class


def edits_of_column(stage: TextStage, column: pl.Series) -> pl.Series:
    def edits(texts: pl.Series) -> pl.Series:
        if isinstance(stage, GrammarStage):
            chunks = pl.concat([pl.Series(dtype=EDITS), *(chunk.alias("") for chunk in edits_of_series(stage, texts))])
            return pl.select(pl.when(texts.is_not_null()).then(chunks)).to_series()
        found = [each.to_dict()["edits"] for each in stage._analyze_all(texts.drop_nulls().to_list())]
        return pl.Series(_with_nulls(found, texts), dtype=EDITS)

    text_type(column.dtype, column.name)
    return _on_texts(edits, column)


def records_of_column(find: Callable[[str], Sequence[tuple[Any, ...]]], record: type, column: pl.Series) -> pl.Series:
    """For each text a list of structs. `record` is the named tuple of texts and numbers that `find` gives."""
    schema = {name: pl.Int64 if kind is int else pl.String for name, kind in record.__annotations__.items()}

    def split(texts: pl.Series) -> pl.Series:
        rows = [None if text is None else find(text) for text in texts]
        flat = pl.DataFrame([each for row in rows for each in row or ()], schema, orient="row")
        return lists(flat.to_struct(), pl.Series([None if row is None else len(row) for row in rows], dtype=pl.Int64))

    return _on_texts(split, column)


def _with_nulls(values: list[Any], like: pl.Series) -> list[Any]:
    remaining = iter(values)
    return [None if is_null else next(remaining) for is_null in like.is_null()] if like.has_nulls() else values


def _on_texts(function: Callable[[pl.Series], pl.Series], column: pl.Series) -> pl.Series:
    """Calls `function` once, on all the texts of a column. Lists keep their shape."""
    if not isinstance(column.dtype, pl.List):
        text_type(column.dtype, column.name)
        return function(column.cast(pl.String)).alias(column.name)
    flat = _on_texts(function, column.explode(empty_as_null=False, keep_nulls=False))
    return lists(flat, column.list.len()).alias(column.name)
