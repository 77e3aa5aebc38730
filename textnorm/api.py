"""The two functions that most users need."""

import os
from collections.abc import Callable, Iterable, Iterator, Mapping
from functools import lru_cache, partial
from pathlib import Path
from typing import Any

from textnorm import catalog
from textnorm.core.chain import Chain
from textnorm.core.errors import SettingError, TableError, unknown
from textnorm.core.stage import TextStage
from textnorm.fst.stage import GrammarStage
from textnorm.fst.table import CompiledGrammar, load_table
from textnorm.io.lexicon import read_lexicon
from textnorm.tasks.text import STEPS, step_class
from textnorm.tasks.text.step import StepOptions

_PathLike = str | os.PathLike[str]


def load(
    lang: str | None = None,
    task: str = catalog.DEFAULT_TASK,
    *,
    classes: str | Iterable[str] | None = None,
    skip: str | Iterable[str] | None = None,
    lexicon: str | os.PathLike[str] | Mapping[str, str] | None = None,
    options: Mapping[str, str | float] | None = None,
    grammar: str | os.PathLike[str] | None = None,
    model: str | os.PathLike[str] | None = None,
    vocabulary: str | os.PathLike[str] | None = None,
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
        model: A trained model, in place of `lang` and `task`: a folder, a bundled model's name or a hub id.
        vocabulary: For the task "terms": a table of ids and names, or an OBO file.
    """
    entries = read_lexicon(Path(lexicon)) if isinstance(lexicon, str | os.PathLike) else dict(lexicon or {})
    choices = {name: str(value) for name, value in (options or {}).items()}
    if (vocabulary is not None) != (task == "terms" and model is None):
        raise SettingError("--task terms and --vocabulary go together, unless a --model holds the vocabulary.")
    if grammar is None and model is None:
        model = catalog.default_model(lang, task)
    if model is not None or vocabulary is not None:
        if grammar is not None or classes is not None or skip:
            raise SettingError(
                "a model or a vocabulary has one class of edit. Leave out --grammar, --classes and --skip."
            )
        return _learned_stage(model, vocabulary, entries, choices)
    if grammar is not None and lang is not None:
        raise SettingError("give a language or a compiled grammar, not both")
    if grammar is not None:
        path = Path(grammar).absolute()
        origin = {"grammar": str(path)}
    else:
        path = catalog.find(lang, task)
        origin = ({"lang": str(lang)} if lang else {}) | {"task": task}
    table = load_table(path)
    if lang and table.first.keys() - STEPS.keys():
        catalog.require_language(lang)
    chosen, skipped, known = _names(classes), _names(skip) or (), classes_of(table)
    for name in [*(chosen or ()), *skipped]:
        if name not in known:
            raise unknown("class", name, known)
    stage = GrammarStage(table, origin, classes=chosen, skip=skipped, lexicon=entries, options=choices)
    in_force = {name: values[0] for name, values in table.options.items()} | choices

    def steps(listed: Mapping[str, Mapping[str, Any]], protected: list[str]) -> Iterator[TextStage]:
        for name, settings in listed.items():
            is_chosen = name not in skipped and (chosen is None or name in chosen)
            if is_chosen and settings.get("when", {}).items() <= in_force.items():
                yield from _step(name, settings, lang, StepOptions(in_force, protected))

    first = steps(table.first, list(entries))
    then = steps(table.then, [replacement or written for written, replacement in entries.items()])
    stages = [*first, stage, *then]
    again = any(settings.get("again") for settings in table.then.values()) and not any(entries.values())
    return Chain(stages, stage.settings, again=again) if len(stages) > 1 else stage


def _learned_stage(
    model: _PathLike | None, vocabulary: _PathLike | None, entries: dict[str, str], options: dict[str, str]
) -> TextStage:
    from textnorm.tasks.learned import folder, loading
    from textnorm.tasks.learned.stage import LearnedStage
    from textnorm.terms import Terms

    is_named = isinstance(model, str) and not Path(model).exists()
    name = str(model) if is_named else str(Path(model or vocabulary or "").absolute())
    settings: dict[str, Any] = {"model": name} if model is not None else {"task": "terms", "vocabulary": name}
    settings |= {key: value for key, value in (("lexicon", entries), ("options", options)) if value}
    protected = [replacement or written for written, replacement in entries.items()]
    stage: TextStage
    if model is None or folder.task_of(Path(name)) == "terms":
        stage = Terms(settings, protected=protected)
    else:
        rebuild = partial(_last_part, partial(_learned_stage, name, None, entries, options))
        stage = LearnedStage(*loading.open_model(name, options, load), settings, protected, rebuild)
    return Chain([load(task="clean", classes=[], lexicon=entries), stage], settings) if entries else stage


def _last_part(build: Callable[[], TextStage]) -> TextStage:
    return build()._parts[-1]


def _step(name: str, settings: Mapping[str, Any], lang: str | None, options: StepOptions) -> list[TextStage]:
    """A built-in step, or else another task of the same language, if it has that task."""
    if name in STEPS:
        return [step_class(name)(settings, options)]
    kept = dict.fromkeys(options.protected, "")
    if not catalog.has(lang, name):
        return []
    skipped = set(settings.get("skip", ())) & set(classes_of(load_table(catalog.find(lang, name))))
    return [load(lang, name, skip=sorted(skipped), options=settings.get("options"), lexicon=kept)]


def classes_of(table: CompiledGrammar) -> list[str]:
    """Each step beside the rules is a class of its own."""
    for name in [*table.first, *table.then]:
        if name not in STEPS and name not in catalog.GRAMMAR_TASKS:
            raise TableError(f"{table.path} needs the step {name!r}, which this release lacks. Upgrade textnorm.")
    return sorted({*table.classes, *table.first, *table.then})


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
