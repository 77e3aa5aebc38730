"""Turns the globs and types among a step's columns into names."""

import re
from collections.abc import Sequence

import polars as pl

from textnorm.core.errors import InputError, SettingError, listing, unknown
from textnorm.core.stage import FrameStage
from textnorm.io.tables.nested import paths_in
from textnorm.io.tables.numbers import parsed
from textnorm.pipeline.step import Step

_TYPE = "type:"


def is_choice(name: str) -> bool:
    return "*" in name or name.startswith(_TYPE)


def has_choices(steps: Sequence[Step]) -> bool:
    return any(is_choice(name) for step in steps for name in step.columns)


def may_choose(choice: str, name: str) -> bool:
    """Whether a column of this name could be chosen, or holds what could."""
    return any(_matches(each, name) for each in (choice, re.split(r"[.\[]", choice)[0]))


def chosen(steps: Sequence[Step], sample: pl.DataFrame, *, is_untyped: bool = False) -> list[Step]:
    """Returns the steps on named columns. With `is_untyped`, a text column that holds only numbers is of numbers."""
    kinds = {column.name: _kind(column, is_untyped) for column in sample}
    inner = [path for name, dtype in sample.schema.items() for path in paths_in(name, dtype) if path != name]
    results = []
    for step in steps:
        keys = step.stage.key_columns if isinstance(step.stage, FrameStage) else ()
        pairs: dict[str, str] = {}
        for source, target in step.pairs.items():
            if source in kinds or not is_choice(source):
                pairs[source] = target
                continue
            if not source.startswith(_TYPE):
                names = [name for name in (*kinds, *(inner if "." in source else ())) if _matches(source, name)]
            elif (kind := source.removeprefix(_TYPE)) in ("text", "number"):
                names = [name for name in kinds if kinds[name] == kind]
            else:
                raise unknown("type", kind, ("text", "number"))
            if not (names := [name for name in names if name not in keys]):
                raise SettingError(f"no column matches {source!r}. Known: {listing(list(kinds))}.")
            pairs |= {name: target.replace(source, name) for name in names if name not in pairs}
        results.append(Step(step.stage, list(pairs), list(pairs.values())))
        is_numeric = isinstance(step.stage, FrameStage) and step.stage.decimal_mark is not None
        kinds |= {name: "" for name in results[-1].writes if name not in kinds}
        kinds |= {target: "number" if is_numeric else kinds.get(source, "") for source, target in pairs.items()}
    return results


def _matches(glob: str, name: str) -> bool:
    return bool(re.fullmatch(".*".join(map(re.escape, glob.split("*"))), name, re.IGNORECASE | re.DOTALL))


def _kind(column: pl.Series, is_untyped: bool) -> str:
    if column.dtype.is_numeric():
        return "number"
    if column.dtype not in (pl.String, pl.Categorical, pl.Enum):
        return ""
    # A leading zero marks a code, such as 007.
    if not is_untyped or column.dtype != pl.String or column.str.contains(r"^\s*0\d").any():
        return "text"
    try:
        return "number" if parsed(column, ".").is_not_null().any() else "text"
    except InputError:
        return "text"
