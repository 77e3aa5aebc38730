"""Scalers with parameters for each column and group, which they apply as Polars expressions."""

from abc import abstractmethod
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Literal, Self

import polars as pl

from textnorm.core.errors import InputError, require_columns
from textnorm.numeric.base import ColumnStage, Fitting, require_choice
from textnorm.numeric.columns import NOISE, as_numbers, float_type, group_key, number_reader, warn_of_empty_keys

Parameter = Callable[[str], pl.Expr]  # a row's parameter of that name
SCRATCH = "\0"
_GROUP, _ROW = SCRATCH + "group", SCRATCH + "row"


@dataclass(frozen=True, kw_only=True, repr=False, eq=False)
class Scaler(ColumnStage, Fitting):
    """`unseen` is what a group gets that had no numbers in fitting: the "overall" statistics, "null" or an "error"."""

    unseen: Literal["overall", "null", "error"] = "overall"

    def __post_init__(self) -> None:
        super().__post_init__()
        require_choice("unseen", self.unseen, ("overall", "null", "error"))

    @abstractmethod
    def _summaries(self, keys: pl.DataFrame, numbers: pl.DataFrame) -> pl.DataFrame:
        """Returns a row for each column and group, with `group`, `column` and `count` among its fields."""

    @abstractmethod
    def _combined(self, parts: pl.DataFrame) -> pl.DataFrame:
        """One row for each column and group."""

    @abstractmethod
    def _parameters(self, statistics: pl.DataFrame) -> pl.DataFrame:
        """A row for each row of one column's statistics."""

    @abstractmethod
    def _formula(
        self, frame: pl.LazyFrame, value: pl.Expr, parameter: Parameter, column: str, is_inverse: bool
    ) -> tuple[pl.LazyFrame, pl.Expr]:
        """The frame with any columns that the result needs, whose names start with SCRATCH, and the result."""

    def summarize(self, batch: pl.DataFrame, columns: Sequence[str]) -> pl.DataFrame:
        numbers = as_numbers(batch.lazy(), columns, number_reader(columns, self.decimal, self.decimal_marks))
        warn_of_empty_keys(batch, self.by)
        group_key(batch.schema, self.by)  # refuses a type that cannot name a group
        return self._summaries(batch.select(pl.selectors.by_name(self.by)), batch.select(numbers.values()))

    def merge(self, first: pl.DataFrame, second: pl.DataFrame) -> pl.DataFrame:
        return self._combined(pl.concat([first, second]))

    def with_statistics(self, statistics: pl.DataFrame) -> Self:
        fitted = super().with_statistics(statistics := self._combined(statistics))
        tables = {}
        names = statistics["column"].unique(maintain_order=True)
        for name, part in zip(
            names, statistics.partition_by("column") if len(names) > 1 else [statistics], strict=True
        ):
            if (seen := part.filter(pl.col("count") > 0)).is_empty():
                raise InputError(
                    f"the column {name!r} has no finite number to fit on. Leave it out, or check the input."
                )
            rows = pl.concat([seen, self._overall(seen)]) if self.by else seen
            tables[name] = self._parameters(rows).with_columns(group=rows["group"])
        object.__setattr__(fitted, "_tables", tables)
        return fitted

    def _overall(self, statistics: pl.DataFrame) -> pl.DataFrame:
        """Returns one row for all the groups of a column."""
        return self._combined(statistics.with_columns(group=pl.lit(None, pl.String)))

    def _table(self, column: str) -> pl.DataFrame:
        """Its parameters. With groups, the last row is for all of them together."""
        table: pl.DataFrame = vars(self)["_tables"][column]
        return table

    def _forward(self, frame: pl.LazyFrame, columns: Mapping[str, str]) -> pl.LazyFrame:
        return self._mapped(frame, [(source, source, target) for source, target in columns.items()], is_inverse=False)

    def _backward(self, frame: pl.LazyFrame, columns: Mapping[str, str]) -> pl.LazyFrame:
        require_columns(self.by, frame.collect_schema().names())
        return self._mapped(frame, [(source, target, target) for source, target in columns.items()], is_inverse=True)

    def _mapped(self, frame: pl.LazyFrame, columns: list[tuple[str, str, str]], *, is_inverse: bool) -> pl.LazyFrame:
        """Each of `columns` is the one to read, the one that was fitted and the one to write."""
        schema = frame.collect_schema()
        marks = {source: self.decimal_marks.get(fitted, "") for source, fitted, _ in columns}
        numbers = as_numbers(frame, list(marks), number_reader(list(marks), self.decimal, {} if is_inverse else marks))
        if self.by:
            frame = frame.with_columns(group_key(schema, self.by).alias(_GROUP))
        results, rows = {}, dict[str, pl.Series]()
        for source, fitted, target in columns:
            table, row = self._table(fitted), ""
            if self.by:
                row = next((name for name, groups in rows.items() if groups.equals(table["group"])), "")
                if not row:
                    rows[row := f"{_ROW}{len(rows)}"] = table["group"]
                    frame = self._with_rows(frame, table["group"], row)
            frame, result = self._formula(frame, numbers[source], _parameter(table, row), fitted, is_inverse)
            results[target] = result.cast(self._result_type(schema[source], is_inverse))
        return frame.with_columns(**results).drop(pl.selectors.starts_with(SCRATCH))

    def _result_type(self, dtype: pl.DataType, is_inverse: bool) -> pl.DataType:
        return float_type(dtype)

    def _with_rows(self, frame: pl.LazyFrame, groups: pl.Series, name: str) -> pl.LazyFrame:
        rows = groups[:-1].alias(_GROUP).to_frame().with_row_index(name)
        frame = frame.join(rows.lazy(), on=_GROUP, how="left", maintain_order="left")
        if self.unseen == "overall":
            return frame.with_columns(pl.col(name).fill_null(len(rows)))

        def checked(both: pl.Series) -> pl.Series:
            if len(unseen := both.struct[_GROUP].filter(both.struct[name].is_null())):
                group = unseen[0].replace("\x1f", ", ")
                raise InputError(
                    f'the group {group!r} had no numbers in fitting. Fit on it, or set unseen = "overall".'
                )
            return both.struct[name]

        check = pl.struct(_GROUP, name).map_batches(checked, rows[name].dtype, is_elementwise=True).alias(name)
        return frame.with_columns(check) if self.unseen == "error" else frame


def _parameter(table: pl.DataFrame, row: str) -> Parameter:
    return lambda name: looked_up(table[name], pl.col(row)) if row else pl.lit(table[name][0], table[name].dtype)


def looked_up(values: pl.Series, index: pl.Expr) -> pl.Expr:
    return pl.lit(values).gather(index)


class Affine(Scaler):
    """Its parameters are a `center` and a `scale`."""

    def _formula(
        self, frame: pl.LazyFrame, value: pl.Expr, parameter: Parameter, column: str, is_inverse: bool
    ) -> tuple[pl.LazyFrame, pl.Expr]:
        center, scale = parameter("center"), parameter("scale")
        # Polars would multiply by a lone divisor's reciprocal in some batches, and give 0.7000000000000001.
        divisor = value.is_null().cast(pl.Float64) + scale
        return frame, value * scale + center if is_inverse else self._finished((value - center) / divisor)

    def _finished(self, result: pl.Expr) -> pl.Expr:
        return result


def or_one(scale: pl.Expr, level: pl.Expr) -> pl.Expr:
    """A constant column is only shifted, as in scikit-learn."""
    return pl.when(scale > NOISE * level.abs()).then(scale).otherwise(1.0)
