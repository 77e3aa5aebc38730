"""Builds the stage for a task that a grammar does: its rules, and the steps that it names before and after them."""

from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any

from textnorm import catalog
from textnorm.core.chain import Chain
from textnorm.core.errors import TableError, unknown
from textnorm.core.stage import TextStage
from textnorm.fst.stage import GrammarStage
from textnorm.fst.table import CompiledGrammar, load_table
from textnorm.tasks.text import STEPS, step_class
from textnorm.tasks.text.confidence import OPTION as CONFIDENCE
from textnorm.tasks.text.step import StepOptions

CHOOSER = "chooser"  # the option that names a masked language model


def load_grammar(given: Mapping[str, Any]) -> TextStage:
    """Takes the settings of `textnorm.load` as plain values."""
    settings = {key: value for key, value in given.items() if value or (key == "classes" and value is not None)}
    lang, lexicon, skip = settings.get("lang"), settings.get("lexicon", {}), settings.get("skip", ())
    table = load_table(Path(settings["grammar"]) if "grammar" in settings else catalog.find(lang, given["task"]))
    if lang and table.first.keys() - STEPS.keys():
        catalog.require_language(lang)
    known = classes_of(table)
    for name in [*settings.get("classes", ()), *skip]:
        if name not in known:
            raise unknown("class", name, known)
    options = settings.get("options", {})
    if CHOOSER in options:
        from textnorm.tasks.learned.readings import ChosenReadings

        return ChosenReadings(settings, load_grammar)
    own = {name: value for name, value in options.items() if name != CONFIDENCE or "respelling" not in table.then}
    stage = GrammarStage(table, settings if own == options else settings | {"options": own})
    in_force = table.chosen_options(settings)

    def steps(listed: Mapping[str, Mapping[str, Any]], protected: list[str]) -> Iterator[TextStage]:
        for name, step in listed.items():
            is_chosen = name not in skip and name in settings.get("classes", known)
            if is_chosen and step.get("when", {}).items() <= in_force.items():
                yield from _step(name, step, lang, StepOptions(in_force, protected))

    once = list(steps({name: step for name, step in table.first.items() if step.get("once")}, list(lexicon)))
    first = steps({name: step for name, step in table.first.items() if not step.get("once")}, list(lexicon))
    then = steps(table.then, [replacement or written for written, replacement in lexicon.items()])
    stages = [*first, stage, *then]
    again = any(step.get("again") for step in table.then.values()) and not any(lexicon.values())
    repeated = Chain(stages, settings, again=again) if len(stages) > 1 or own != options else stage
    return Chain([*once, repeated], settings) if once else repeated


def _step(name: str, settings: Mapping[str, Any], lang: str | None, options: StepOptions) -> list[TextStage]:
    """A built-in step, or else another task of the same language, if it has that task."""
    if name in STEPS:
        return [step_class(name)(settings, options)]
    kept = dict.fromkeys(options.protected, "")
    if not catalog.has(lang, name):
        return []
    skipped = set(settings.get("skip", ())) & set(classes_of(load_table(catalog.find(lang, name))))
    choices = {option: str(value) for option, value in settings.get("options", {}).items()}
    stage = load_grammar({"lang": lang, "task": name, "skip": sorted(skipped), "lexicon": kept, "options": choices})
    if "apart" not in settings:
        return [stage]
    from textnorm.tasks.text.aloud import BeforeReading

    return [BeforeReading(settings, options, stage), stage]


def classes_of(table: CompiledGrammar) -> list[str]:
    """Each step beside the rules is a class of its own."""
    for name in [*table.first, *table.then]:
        if name not in STEPS and name not in catalog.GRAMMAR_TASKS:
            raise TableError(f"{table.path} needs the step {name!r}, which this release lacks. Upgrade textnorm.")
    return sorted({*table.classes, *table.first, *table.then})
