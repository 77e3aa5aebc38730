"""The two functions that most users need."""

import os
from collections.abc import Callable, Iterable, Mapping, Sequence, Sized
from functools import lru_cache, partial
from pathlib import Path
from typing import Any

from textnorm import catalog
from textnorm.core.chain import Chain
from textnorm.core.errors import SettingError
from textnorm.core.stage import TextStage
from textnorm.io.lexicon import PATTERN, PatternEntry, read_lexicon
from textnorm.tasks.loading import load_grammar

_PathLike = str | os.PathLike[str]


def load(
    lang: str | None = None,
    task: str = catalog.DEFAULT_TASK,
    *,
    classes: str | Iterable[str] | None = None,
    skip: str | Iterable[str] | None = None,
    lexicon: str | os.PathLike[str] | Mapping[Any, str] | Iterable[Sequence[str]] | None = None,
    options: Mapping[str, str | float] | None = None,
    grammar: str | os.PathLike[str] | None = None,
    model: str | os.PathLike[str] | None = None,
    vocabulary: Any = None,
    markup: str | None = None,
    strip_markup: bool = False,
) -> TextStage:
    """A stage that normalizes text: call it, or use its `batch` and `analyze`.

    Args:
        lang: A language code, such as "lt".
        task: The form to put the text into.
        classes: Apply only these classes of edit.
        skip: Leave these classes as they are written.
        lexicon: Your own entries, which go before the grammar: a TSV file, its rows, or a mapping.
            An entry with an empty replacement is left untouched. A mapping's key may be a compiled pattern.
        options: Choices that the grammar offers, such as {"ordinals": "pronominal"}.
        grammar: A table from `textnorm compile`, in place of `lang` and `task`.
        model: A trained model, in place of `lang` and `task`: a folder, a bundled model's name or a hub id.
        vocabulary: For the task "terms": a table of ids and names, an OBO file, a frame, or a mapping from each
            id to its name or names.
        markup: The format of the texts, such as "markdown". Only their running text is then normalized.
        strip_markup: Give plain text to speak, in place of the document with its markup.
    """
    if markup not in (None, "none"):
        from textnorm.documents.formats import OPTIONS
        from textnorm.documents.stage import DocumentStage

        own = {name: str(value) for name, value in (options or {}).items() if name in OPTIONS}
        others = {name: value for name, value in (options or {}).items() if name not in OPTIONS}
        sources = {"grammar": grammar, "model": model, "vocabulary": vocabulary}
        stage = load(lang, task, classes=classes, skip=skip, lexicon=lexicon, options=others, **sources)
        return DocumentStage(stage, str(markup), strip_markup, own, load)
    if task == catalog.VALUES_TASK:
        raise SettingError("values are no text. Use 'textnorm values', textnorm.values or the stage parse.")
    if strip_markup:
        raise SettingError("there is no markup to strip. Name the format, with --markup or markup=.")
    entries, patterns = read_lexicon(Path(lexicon)) if isinstance(lexicon, str | os.PathLike) else _entries(lexicon)
    choices = {name: str(value) for name, value in (options or {}).items()}
    if (vocabulary is not None) != (task == "terms" and model is None):
        raise SettingError("--task terms and --vocabulary go together, unless a --model holds the vocabulary.")
    if model is not None:
        _require_fit(model, lang, task)
    elif grammar is None:
        model = catalog.default_model(lang, task)
    if model is not None or vocabulary is not None:
        if grammar is not None or classes is not None or skip:
            raise SettingError(
                "a model or a vocabulary has one class of edit. Leave out --grammar, --classes and --skip."
            )
        return _with_lexicon(partial(_learned_stage, model, vocabulary, choices), entries, patterns)
    if grammar is not None and lang is not None:
        raise SettingError("give a language or a compiled grammar, not both")
    origin = (
        {"lang": lang and str(lang), "task": task} if grammar is None else {"grammar": str(Path(grammar).absolute())}
    )
    chosen = {"classes": _names(classes), "skip": _names(skip), "lexicon": entries, "options": choices}
    return _with_lexicon(lambda plain: load_grammar(origin | chosen | {"lexicon": plain}), entries, patterns)


def _require_fit(model: _PathLike, lang: str | None, task: str) -> None:
    """A model has its own language and task. One that is named beside it must be the same."""
    from textnorm.tasks.learned.folder import declared

    own_lang, own_task = (declared(catalog.models().get(str(model), Path(model)), key) for key in ("lang", "task"))
    if task not in (catalog.DEFAULT_TASK, own_task or task):
        raise SettingError(f"the model {model} does the task {own_task}, not {task}. Leave out --task.")
    if lang and own_lang not in (None, "und") and catalog.fallbacks(own_lang)[-1] != catalog.fallbacks(lang)[-1]:
        raise SettingError(f"the model {model} is for the language {own_lang}, not {lang}. Leave out --lang.")


def _entries(lexicon: Any) -> tuple[dict[str, str], list[PatternEntry]]:
    """Separates the plain entries of a mapping, or of a list of rows, from the patterns."""
    entries: dict[str, str] = {}
    patterns = []
    for row in lexicon.items() if hasattr(lexicon, "items") else lexicon or ():
        match row:
            case [str(pattern), str(replacement), mark] if mark == PATTERN:
                patterns.append(PatternEntry(pattern, replacement))
            case [compiled, str(replacement)] if hasattr(compiled, "pattern"):
                from textnorm.tasks.pattern_entry import source_of

                patterns.append(PatternEntry(source_of(compiled), replacement))
            case _ if isinstance(row, Sized) and len(row) == 2 and not isinstance(row, Mapping):
                entries.update([row])  # type: ignore[list-item]
            case _:
                raise SettingError(
                    f"the lexicon entry {row!r} must be a form and its replacement, "
                    f"or a regular expression, its replacement and the word {PATTERN!r}."
                )
    return entries, patterns


def _with_lexicon(
    build: Callable[[dict[str, str]], TextStage], entries: dict[str, str], patterns: list[PatternEntry]
) -> TextStage:
    if not patterns:
        return build(entries)
    from textnorm.tasks.pattern_stage import with_patterns  # importing regex would slow every start

    return with_patterns(build, entries, patterns)


def _learned_stage(
    model: _PathLike | None, vocabulary: Any, options: dict[str, str], entries: dict[str, str]
) -> TextStage:
    is_named = isinstance(model, str) and not Path(model).exists()
    if model is None:
        from textnorm.terms.reading import as_setting

        settings: dict[str, Any] = {"task": "terms", "vocabulary": as_setting(vocabulary)}
    else:
        settings = {"model": str(model) if is_named else str(Path(model).absolute())}
    settings |= {key: value for key, value in (("lexicon", entries), ("options", options)) if value}
    protected = [replacement or written for written, replacement in entries.items()]
    stage = _open_learned(settings, protected)
    return Chain([load(task="clean", classes=[], lexicon=entries), stage], settings) if entries else stage


def _open_learned(settings: Mapping[str, Any], protected: list[str]) -> TextStage:
    from textnorm.tasks.learned import folder, loading
    from textnorm.tasks.learned.stage import LearnedStage
    from textnorm.terms import Terms

    if "model" not in settings or folder.task_of(Path(settings["model"])) == "terms":
        return Terms(settings, protected=protected)
    model, kind = loading.open_model(settings["model"], settings.get("options", {}), load)
    return LearnedStage(model, kind, settings, protected, partial(_open_learned, settings, protected))


def normalize(text: str, lang: str | None = None, task: str = catalog.DEFAULT_TASK, **settings: Any) -> str:
    """`text` in the form that `task` names. Takes the settings of `load`, which is faster for many texts."""
    stage = load(lang, task, **settings) if settings else _plain_stage(lang, task)
    return stage(text)


_plain_stage = lru_cache(maxsize=32)(load)


def _names(names: str | Iterable[str] | None) -> list[str] | None:
    if names is None:
        return None
    listed = names if isinstance(names, str) else ",".join(names)
    return listed.replace(",", " ").lower().split()
