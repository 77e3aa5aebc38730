"""A text stage on one Polars column."""

from collections import Counter
from collections.abc import Callable

import polars as pl

from textnorm.edits import Edit
from textnorm.errors import InputError
from textnorm.fst.arrow import edits_of_series, lists, normalize_series
from textnorm.fst.stage import GrammarStage
from textnorm.stage import TextStage

EDITS = pl.List(
    pl.Struct({name: pl.Int64 if kind is int else pl.String for name, kind in Edit.__annotations__.items()})
)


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

    def normalized(texts: pl.Series) -> pl.Series:
        for part in stage._parts:
            if isinstance(part, GrammarStage):
                texts, counts = normalize_series(part, texts)
                by_class.update(counts)
            else:
                analyses = [None if text is None else part.analyze(text) for text in texts]
                by_class.update(edit.kind for analysis in analyses if analysis for edit in analysis.edits)
                texts = pl.Series([analysis and analysis.text for analysis in analyses], dtype=pl.String)
        return texts

    return _on_texts(normalized, column).cast(text_type(column.dtype, column.name)), by_class


def edits_of_column(stage: TextStage, column: pl.Series) -> pl.Series:
    def edits(texts: pl.Series) -> pl.Series:
        if isinstance(stage, GrammarStage):
            chunks = pl.concat([pl.Series(dtype=EDITS), *(chunk.alias("") for chunk in edits_of_series(stage, texts))])
            return pl.select(pl.when(texts.is_not_null()).then(chunks)).to_series()
        found = [None if text is None else stage.analyze(text).to_dict()["edits"] for text in texts]
        return pl.Series(found, dtype=EDITS)

    text_type(column.dtype, column.name)
    return _on_texts(edits, column)


def _on_texts(function: Callable[[pl.Series], pl.Series], column: pl.Series) -> pl.Series:
    """Calls `function` once, on all the texts of a column. Lists keep their shape."""
    if not isinstance(column.dtype, pl.List):
        text_type(column.dtype, column.name)
        return function(column.cast(pl.String)).alias(column.name)
    flat = _on_texts(function, column.explode(empty_as_null=False, keep_nulls=False))
    return lists(flat, column.list.len()).alias(column.name)
