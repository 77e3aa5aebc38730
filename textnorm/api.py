"""The two functions that most users need."""

import os
from collections.abc import Iterable, Mapping
from functools import lru_cache
from pathlib import Path
from typing import Any

from textnorm import catalog
from textnorm.chain import Chain
from textnorm.errors import SettingError, TableError, unknown
from textnorm.fst.stage import GrammarStage
from textnorm.fst.table import Table, load_table
from textnorm.io.lexicon import read_lexicon
from textnorm.stage import TextStage
from textnorm.text import STEPS


def load(
    lang: str | None = None,
    task: str = catalog.DEFAULT_TASK,
    *,
    classes: str | Iterable[str] | None = None,
    skip: str | Iterable[str] | None = None,
    lexicon: str | os.PathLike[str] | Mapping[str, str] | None = None,
    options: Mapping[str, str | int] | None = None,
    grammar: str | os.PathLike[str] | None = None,
) -> TextStage:
    """A stage that normalizes text: call it, or use its `batch` and `analyze`.

    Args:
        lang: A language code, such as "lt".
        task: The form to put the text into.
        classes: Apply only these classes of edit.
        skip: Leave these classes as they are written.
        lexicon: Your own entries, which go before the grammar: a TSV file or a mapping.
            An entry with an empty replacement is left untouched.
        options: Choices that the grammar offers, such as {"ordinals": "pronominal"}.
        grammar: A table from `textnorm compile`, in place of `lang` and `task`.
    """
    if grammar is not None and lang is not None:
        raise SettingError("give a language or a compiled grammar, not both")
    if grammar is not None:
        path = Path(grammar).absolute()
        origin = {"grammar": str(path)}
    else:
        path = catalog.find(lang, task)
        origin = {"lang": str(lang), "task": task}
    table = load_table(path)
    chosen, skipped, known = _names(classes), _names(skip) or (), classes_of(table)
    for name in [*(chosen or ()), *skipped]:
        if name not in known:
            raise unknown("class", name, known)
    entries = read_lexicon(Path(lexicon)) if isinstance(lexicon, str | os.PathLike) else lexicon or {}
    choices = {name: str(value) for name, value in (options or {}).items()}
    stage = GrammarStage(table, origin, classes=chosen, skip=skipped, lexicon=entries, options=choices)
    shielded = [replacement or written for written, replacement in entries.items()]
    steps = [STEPS[name](shielded) for name in table.then if name not in skipped and (chosen is None or name in chosen)]
    return Chain([stage, *steps], stage.settings) if steps else stage


def classes_of(table: Table) -> list[str]:
    """A step that follows the grammar is a class of its own."""
    for name in table.then:
        if name not in STEPS:
            raise TableError(f"{table.path} needs the step {name!r}, which this release lacks. Upgrade textnorm.")
    return sorted([*table.classes, *table.then])


def normalize(text: str, lang: str | None = None, task: str = catalog.DEFAULT_TASK, **settings: Any) -> str:
    """`text` in the form that `task` names. Takes the settings of `load`, which is faster for many texts."""
    stage = load(lang, task, **settings) if settings else _plain_stage(lang, task)
    return stage(text)


_plain_stage = lru_cache(maxsize=32)(load)


def _names(names: str | Iterable[str] | None) -> tuple[str, ...] | None:
    if names is None:
        return None
    listed = names if isinstance(names, str) else ",".join(names)
    return tuple(listed.replace(",", " ").lower().split())
