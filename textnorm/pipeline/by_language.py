"""Rows in several languages, each normalized in its own."""

import os
import re
import threading
from abc import abstractmethod
from collections import Counter
from collections.abc import Callable, Mapping
from functools import partial
from pathlib import Path
from typing import Any

import polars as pl

from textnorm import catalog
from textnorm.api import load
from textnorm.core.errors import InputError, SettingError, unknown
from textnorm.core.stage import FrameStage, TextStage
from textnorm.core.summary import Summary
from textnorm.io.lexicon import PATTERN, read_lexicon
from textnorm.numeric.columns import named
from textnorm.pipeline.columns import normalize_column, text_type

_TAG = re.compile(r"([a-z]{2,3})(?:-[a-z0-9]{1,8}){0,4}")


class CountingStage(FrameStage):
    """A frame stage that has something to say in a run's summary."""

    @abstractmethod
    def counted(self, frame: pl.DataFrame, columns: Mapping[str, str]) -> tuple[pl.DataFrame, Summary]:
        """Returns what `transform` does, and its edits and notes."""


class ByLanguage(CountingStage):
    """Normalizes each row in the language that `lang_column` names. A row in a language that we lack stays.

    The other settings are those of `textnorm.load`, and hold for every language.
    """

    def __init__(self, lang_column: str, task: str = catalog.DEFAULT_TASK, **settings: Any) -> None:
        given = {name: value for name, value in settings.items() if value is not None and value != {}}
        for name in given.keys() & {"lang", "grammar", "model", "vocabulary"}:
            raise SettingError(f"a column of languages cannot go with --{name}. Leave one of them out.")
        if task not in (tasks := {*catalog.languages_by_task(), *catalog.MODEL_TASKS} - {catalog.VALUES_TASK}):
            raise unknown("task", task, tasks, "for a column of languages")
        if isinstance(path := given.get("lexicon"), str | os.PathLike):
            entries, patterns = read_lexicon(Path(path))
            given["lexicon"] = [*map(list, entries.items()), *([*each[:2], PATTERN] for each in patterns)]
        self._column, self._task, self._given = lang_column, task, given
        self._stages: dict[str, TextStage | None] = {}
        self._lock = threading.Lock()

    @property
    def settings(self) -> dict[str, Any]:
        return {"lang_column": self._column, "task": self._task, **self._given}

    @property
    def key_columns(self) -> tuple[str, ...]:
        return (self._column,)

    def fingerprint(self) -> str:
        """Which languages the data has is not known yet, so the grammars of all of them count."""
        tables = [(key, path.stat()) for key, path in catalog.tables().items() if key[1] == self._task]
        return super().fingerprint() + repr([(key, each.st_size, each.st_mtime_ns) for key, each in tables])

    def _stage(self, tag: str) -> TextStage | None:
        with self._lock:
            if tag not in self._stages:
                try:
                    load(tag, self._task)
                except SettingError:
                    self._stages[tag] = None
                    return None
                try:
                    self._stages[tag] = load(tag, self._task, **self._given)
                except SettingError as error:
                    raise SettingError(f"for the rows in {tag!r}: {error}") from None
            return self._stages[tag]

    def normalized(self, texts: pl.Series, languages: pl.Series) -> tuple[pl.Series, Summary]:
        if languages.dtype not in (pl.String, pl.Categorical, pl.Enum, pl.Null):
            raise InputError(f"the column {languages.name!r} holds {languages.dtype}, not language codes such as en.")
        tags = languages.cast(pl.String).fill_null("").str.strip_chars().str.to_lowercase().str.replace_all("_", "-")
        groups = tags.to_frame("tag").with_row_index().group_by("tag", maintain_order=True).agg("index")
        dtype = text_type(texts.dtype, texts.name)
        parts, edits, notes = [texts.clear().cast(dtype)], Counter[str](), Counter[str]()
        for tag, rows in zip(groups["tag"], groups["index"], strict=True):
            own = texts.gather(rows)
            if (found := _TAG.fullmatch(tag)) and (stage := self._stage(tag)):
                own, counts = normalize_column(stage, own)
                edits += counts
            else:
                notes[f"rows left in the language {found[1]}" if found else "rows left with no language code"] += len(
                    own
                )
            parts.append(own.cast(dtype))
        order = groups["index"].explode(empty_as_null=False).arg_sort()
        return pl.concat(parts).gather(order), Summary(edits=edits, notes=notes)

    def counted(self, frame: pl.DataFrame, columns: Mapping[str, str]) -> tuple[pl.DataFrame, Summary]:
        results = {target: self.normalized(frame[source], frame[self._column]) for source, target in columns.items()}
        summaries = [summary for _, summary in results.values()]
        summary = Summary(edits=sum((each.edits for each in summaries), Counter()), notes=summaries[0].notes)
        return frame.with_columns(column.alias(target) for target, (column, _) in results.items()), summary

    def expression(self, texts: pl.Expr, languages: pl.Expr, dtype: pl.DataType | None = None) -> pl.Expr:
        def normalized(given: Any) -> pl.Series:
            text, language = given
            return self.normalized(text, language.new_from_index(0, len(text)) if len(language) == 1 else language)[0]

        return pl.map_batches([texts, languages], normalized, dtype, is_elementwise=True)

    def transform(self, frame: pl.LazyFrame, columns: Mapping[str, str]) -> pl.LazyFrame:
        schema = frame.collect_schema()
        self.normalized(pl.Series(dtype=pl.String), pl.Series(self._column, dtype=schema[self._column]))
        return frame.with_columns(
            self.expression(named(source), named(self._column), text_type(schema[source], source)).alias(target)
            for source, target in columns.items()
        )

    def inverse_transform(self, frame: pl.LazyFrame, columns: Mapping[str, str]) -> pl.LazyFrame:
        if any(source == target or target not in frame.collect_schema() for source, target in columns.items()):
            raise SettingError("text that was normalized in place cannot be undone. Give its step an 'into'.")
        return frame

    def __reduce__(self) -> tuple[Callable[[], "ByLanguage"], tuple[()]]:
        return partial(ByLanguage, **self.settings), ()
