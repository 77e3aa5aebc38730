"""A stage that turns a column of text into typed values."""

import warnings
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import asdict
from typing import Any

import polars as pl

from textnorm.core.errors import InputError, SettingError
from textnorm.core.summary import Summary
from textnorm.numeric.columns import named
from textnorm.pipeline.by_language import CountingStage
from textnorm.pipeline.columns import text_type
from textnorm.tasks.values.cells import CellParser
from textnorm.tasks.values.columns import parsed, type_of
from textnorm.tasks.values.finder import finder

_ROW = "\1row"  # no column of a user has this name


class Parse(CountingStage):
    """Reads one value from each cell. An empty cell gives null.

    Args:
        kind: "number", "percent", "money", "measure", "date", "time", "duration" or "phone".
        lang: The language's tag, which also settles how numbers and dates are laid out.
        unit: The unit to give a measure in, or the currency of a sum that names none.
        strict: Whether a cell that cannot be read is an error. Otherwise it is null, and counted.
        decimals: Give Decimal with so many places, in place of Float64.
        region: The country of a telephone number that has no prefix.
    """

    def __init__(
        self,
        kind: str,
        *,
        lang: str,
        unit: str | None = None,
        strict: bool = True,
        decimals: int | None = None,
        region: str | None = None,
    ) -> None:
        if not isinstance(strict, bool):
            raise SettingError(f"'strict' is {strict!r}. Give true or false.")
        self._parser, self._strict = CellParser(kind, lang, unit, decimals, region), strict

    @property
    def settings(self) -> dict[str, Any]:
        return {name: value for name, value in asdict(self._parser).items() if value is not None} | {
            "strict": self._strict
        }

    def fingerprint(self) -> str:
        found = finder(self._parser.lang)
        return super().fingerprint() + found.records.fingerprint() + found.written.fingerprint()

    def _parsed(self, column: pl.Series, rows: pl.Series | None = None) -> tuple[pl.Series, int]:
        """Returns the values, and how many cells failed. `rows` has the number of each in its frame."""
        if text_type(column.dtype, column.name) == pl.List:
            raise InputError(f"the column {column.name!r} holds lists. In a pipeline, name it as {column.name}[].")
        result, failures = parsed(self._parser, column.cast(pl.String), strict=self._strict)
        for row, cell, cause in failures[: self._strict]:
            place = "" if rows is None else f", row {rows[row]:,}"
            raise InputError(
                f"the column {column.name!r}{place}: {cell[:60]!r} {cause}. Correct it, or set strict to false."
            )
        return result.alias(column.name), len(failures)

    def expression(self, texts: pl.Expr, rows: pl.Expr | None = None) -> pl.Expr:
        """An error names its row only if `rows` gives the numbers.

        `pl.row_index()` cannot serve, because with it the streaming engine reads ahead without a limit.
        """

        def of_batch(given: Sequence[pl.Series]) -> pl.Series:
            result, failed = self._parsed(*given)
            if failed:
                warnings.warn(f"{self._note(result.name)}: {failed:,}", stacklevel=2)
            return result

        inputs = [texts] if rows is None else [texts, rows]
        return pl.map_batches(inputs, of_batch, type_of(self._parser), is_elementwise=True)

    def _note(self, column: str) -> str:
        return f"cells of {column!r} that hold no single {self._parser.kind}, and are now null"

    def transform(self, frame: pl.LazyFrame, columns: Mapping[str, str]) -> pl.LazyFrame:
        results = (self.expression(named(source), pl.col(_ROW)).alias(target) for source, target in columns.items())
        return frame.with_row_index(_ROW).with_columns(results).drop(_ROW)

    def counted(self, frame: pl.DataFrame, columns: Mapping[str, str]) -> tuple[pl.DataFrame, Summary]:
        results = {source: self._parsed(frame[source]) for source in columns}
        notes = Counter({self._note(source): failed for source, (_, failed) in results.items() if failed})
        return frame.with_columns(results[source][0].alias(target) for source, target in columns.items()), Summary(
            notes=notes
        )
