"""Scores the English grammar of old spelling on model-labelled words of Hobbes's Leviathan."""

import unicodedata
from collections.abc import Iterator
from functools import cache
from pathlib import Path
from statistics import mean

import regex

import textnorm

_LABELS = Path(__file__).parent / "labels" / "en-leviathan.tsv"
_PASSAGES, _WORDS = 40, 50
_WORD = regex.compile(r"\p{L}[\p{L}\p{M}…'’]*(?<!['’])")


def sample(corpora: Path) -> tuple[str, list[regex.Match[str]]]:
    """Returns the book's text, and 40 evenly spaced runs of 50 of its words."""
    book = (corpora / "documents/tei/A43998.xml").read_text(encoding="utf-8")
    plain = textnorm.load(task="clean", classes=[], markup="xml", strip_markup=True)(book)
    words = list(_WORD.finditer(text := unicodedata.normalize("NFC", plain)))
    starts = (len(words) * (2 * number + 1) // (2 * _PASSAGES) for number in range(_PASSAGES))
    return text, [word for start in starts for word in words[start : start + _WORDS]]


def rows(corpora: Path) -> Iterator[list[str]]:
    text, words = sample(corpora)
    lines = (line.split("\t") for line in _LABELS.read_text(encoding="utf-8").splitlines() if line[:1].isdigit())
    labels = {int(number): forms.split("|") for number, forms in lines}
    stage, due, changes = textnorm.load("en", "historical"), [], []
    for number, word in enumerate(words):
        start = text.rfind("\n", 0, word.start()) + 1
        analysis = _analysis(stage, text[start : text.find("\n", start)])
        pairs = zip(analysis.edits, analysis.confidences, strict=False)
        made = [(edit.replacement.lower(), chance) for edit, chance in pairs if start + edit.start == word.start()]
        right = labels.get(number, ["="])
        changes += [(new in right, chance or 1) for new, chance in made]
        due += [] if "=" in right else [any(new in right for new, _ in made)]
    yield ["words", "need a change", "% of those that get it", "% of changes that are right", "mean confidence"]
    shares = mean(due), mean(is_right for is_right, _ in changes), mean(chance for _, chance in changes)
    yield [f"{len(words):,}", str(len(due)), *(f"{100 * each:.1f}" for each in shares)]


@cache
def _analysis(stage: textnorm.TextStage, line: str) -> textnorm.Analysis:
    return stage.analyze(line)
