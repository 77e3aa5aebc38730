"""Opens a model by its folder, or by its name on the hub."""

import re
from collections.abc import Callable, Mapping
from functools import lru_cache
from pathlib import Path

from textnorm import catalog
from textnorm.core.errors import InputError, unknown
from textnorm.core.stage import TextStage
from textnorm.fst.table import load_table
from textnorm.tasks.learned.capitals import Capitals
from textnorm.tasks.learned.channel import Channel
from textnorm.tasks.learned.folder import FILE_NAME, GOOD_WORDS, Folder
from textnorm.tasks.learned.memory import PairMemory
from textnorm.tasks.learned.ranked import Hybrid, Ranked
from textnorm.tasks.learned.stage import SPELLING_TASKS, Model
from textnorm.tasks.learned.version_1 import Version1Words
from textnorm.tasks.learned.words import WordModel
from textnorm.tasks.text.confidence import OPTION, Calibration

_HUB_NAME = re.compile(r"\w[\w.-]*/[\w.-]+")
_PLAIN: dict[str, Callable[[Folder], Model]] = {
    "memory": lambda folder: PairMemory(folder.table("memory"), learns_case=folder.about["learns_case"]),
    "channel": Channel.load,
    "capitals": Capitals.load,
}
Load = Callable[[str, str], TextStage]  # a language's task


def open_model(name: str, options: Mapping[str, str], load: Load) -> tuple[Model, str]:
    """The model, and the class of its edits. Stages share it for as long as its files stay the same."""
    path = catalog.models().get(name) or Path(name)
    times = tuple(each.stat().st_mtime_ns for each in sorted(path.iterdir()) if each.is_file()) if path.is_dir() else ()
    return _opened(name, path, times, tuple(sorted(each for each in options.items() if each[0] != OPTION)), load)


@lru_cache(maxsize=4)
def _opened(name: str, path: Path, _: object, chosen: tuple[tuple[str, str], ...], load: Load) -> tuple[Model, str]:
    options = dict(chosen)
    if (path / FILE_NAME).is_file():
        folder = Folder.open(path)
        with folder.reading():
            model, task = _from_folder(folder, options, load), str(folder.about["task"])
            if folder.about["format"] == 1:
                return _as_version_1(model, folder), task
            if isinstance(model, WordModel) and task in SPELLING_TASKS:
                _keep_good_words(model, folder)
            if isinstance(model, WordModel):
                model.calibration = Calibration(*map(float, folder.about.get("calibration", ())))
                model.change_rate = float(folder.about.get("change_rate", 0))
            model.confidence = float(folder.about.get("confidence", 0))
            return model, task
    if not (path / "config.json").is_file() and (path.exists() or not _HUB_NAME.fullmatch(name)):
        raise InputError(
            f"{name} is no model. Name a folder that 'textnorm train' has finished, a checkpoint's folder or hub id, "
            f"or a bundled model: {', '.join(catalog.models())}."
        )
    from textnorm.tasks.learned.byt5 import loading

    _check_options(options, loading.OPTIONS)
    return loading.from_checkpoint(name, options)


def _from_folder(folder: Folder, options: Mapping[str, str], load: Load) -> Model:
    about = folder.about
    if about["method"] in _PLAIN:
        _check_options(options, ())
        return _PLAIN[about["method"]](folder)
    if about["method"] == "wfst":
        _check_options(options, ("chooser", "device"))
        return _with_chooser(Ranked.load(folder), options)
    from textnorm.tasks.learned.byt5 import framings, loading

    _check_options(options, (*loading.OPTIONS, *["chooser"] * (about["method"] == "hybrid")))
    model = loading.from_folder(folder, options, lambda: load(about["lang"], about["task"]).candidates)
    if about["method"] == "byt5":
        return model
    assert isinstance(model, framings.Words)
    hybrid = Hybrid(Ranked.load(folder), model.opinion, about["weight"], about.get("fewest", 1), model.gpus)
    hybrid.averages = about["format"] > 1
    return _with_chooser(hybrid, options)


def _as_version_1(model: Model, folder: Folder) -> Model:
    """Leaves out the later rules for what stays, because they would change the output of a stored model."""
    if isinstance(model, WordModel):
        model = Version1Words(model, float(folder.about.get("threshold", 0)))
    model.keeps_non_words = False
    return model


def _with_chooser(model: Ranked, options: Mapping[str, str]) -> Ranked:
    if "chooser" in options:
        from textnorm.tasks.learned.masked import masked_model

        model.chooser = masked_model(options["chooser"], options.get("device", "auto"))
        model.gpus = float(model.chooser.device.type == "cuda")
    return model


def _keep_good_words(model: WordModel, folder: Folder) -> None:
    """What training showed of a word counts for more than any list."""
    about = folder.about
    model.keeps_names = about["method"] != "byt5" or not model.learns_case  # a network cannot tell what it has seen
    good: set[str] = set()
    if f"{GOOD_WORDS}.parquet" in about["files"]:
        words = folder.table(GOOD_WORDS)
        good, model.contested = (set(words.filter(flag)["word"]) for flag in ("stays", "contested"))
    if about["task"] == "historical" and about["method"] != "byt5" and catalog.has(about["lang"], "historical"):
        listed = load_table(catalog.find(about["lang"], "historical")).then.get("respelling", {}).get("good words", "")
        good |= {word for word in listed.lower().split() if word not in model.known}
    model.good = good


def _check_options(options: Mapping[str, str], known: tuple[str, ...]) -> None:
    for name in options.keys() - set(known):
        raise unknown("option", name, [OPTION, *known], "for this model")
