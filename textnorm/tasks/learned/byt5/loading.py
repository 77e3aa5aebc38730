"""Builds a ByT5 model from one of our folders, or from any checkpoint."""

import re
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Any

from textnorm.core.edits import Candidates
from textnorm.core.errors import SettingError, unknown
from textnorm.tasks.learned.byt5.coding import Bytes, Subwords
from textnorm.tasks.learned.byt5.framings import Sentences, Spans, Words
from textnorm.tasks.learned.byt5.network import Network, load_checkpoint
from textnorm.tasks.learned.folder import GOOD_WORDS, Folder
from textnorm.tasks.learned.stage import Model

SUBFOLDER, SUBWORDS_FILE = "byt5", "byt5/subwords.model"
LENGTHS = {"word": 0, "context": 200, "sentence": 512, "span": 16}
PRESETS: dict[str, dict[str, Any]] = {
    "ufal": {"task": "lexical", "framing": "context", "learns_case": True},
    "ufal-uncased": {"task": "lexical", "framing": "context", "learns_case": False},
    "transnormer": {"task": "historical", "framing": "sentence", "learns_case": True},
}
_NAMES = {
    r"multilexnorm2021-(en|es|hr|iden|sl|sr)\b": "ufal-uncased",
    "multilexnorm2021": "ufal",
    "transnormer": "transnormer",
}
OPTIONS = ("device", "engine", "dtype", "beams", "batch_tokens", "framing", "preset", "filter")
Grammar = Callable[[], Callable[[str], list[Candidates]]]


def network_of(name: str, options: Mapping[str, str], coding: Bytes) -> Network:
    numbers = {key: options[key] for key in ("beams", "batch_tokens") if key in options}
    for key, value in numbers.items():
        if not value.isdecimal() or not 0 < int(value) <= (64 if key == "beams" else 1 << 24):
            raise SettingError(f"the option {key} is {value!r}. Give a whole number above 0, and at most 64 beams.")
    named: dict[str, Any] = {key: options[key] for key in ("device", "engine", "dtype") if key in options}
    named |= {key: int(value) for key, value in numbers.items()}
    return Network(load_checkpoint(name, coding.size), coding, **named)


def from_folder(folder: Folder, options: Mapping[str, str], grammar: Grammar) -> Model:
    about = folder.about
    coding = Subwords((folder.path / SUBWORDS_FILE).read_bytes()) if SUBWORDS_FILE in about["files"] else Bytes()
    network = network_of(str(folder.path / SUBFOLDER), options, coding)
    if "bonus" in about:
        # Whoever names the count of beams gets the network's own best output.
        listed, bonus = frozenset(folder.table(GOOD_WORDS)["word"]), about["bonus"] * ("beams" not in options)
        return Words(network, about["length"], learns_case=about["learns_case"], listed=listed, bonus=bonus)
    if about["framing"] != "span":
        return _framed(network, about)
    if options.get("filter", "on") not in ("on", "off"):
        raise unknown("value", options["filter"], ["on", "off"], "for the option filter")
    return Spans(network, about["length"], grammar(), None if options.get("filter") == "off" else about["doubt"])


def from_checkpoint(name: str, options: Mapping[str, str]) -> tuple[Model, str]:
    """The model, and the class of its edits."""
    by_name = next((preset for pattern, preset in _NAMES.items() if re.search(pattern, Path(name).name)), "")
    if (preset := options.get("preset", by_name)) and preset not in PRESETS:
        raise unknown("preset", preset, PRESETS)
    about = PRESETS.get(preset, {"task": "model", "learns_case": True}) | {
        key: options[key] for key in options.keys() & {"framing"}
    }
    if about.get("framing") not in ("word", "context", "sentence"):
        raise SettingError(
            f"{name} is not a model of ours, so say how it reads text: --option framing=word, context or sentence, "
            f"or --option preset= one of {', '.join(PRESETS)}."
        )
    return _framed(network_of(name, options, Bytes()), about), about["task"]


def _framed(network: Network, about: Mapping[str, Any]) -> Model:
    length = about.get("length", LENGTHS[about["framing"]])
    if about["framing"] == "sentence":
        return Sentences(network, length)
    return Words(network, length, learns_case=about["learns_case"])
