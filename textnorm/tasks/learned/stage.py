"""A trained model as a stage."""

import re
import warnings
from abc import ABC, abstractmethod
from collections import Counter
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import replace
from typing import Any

import regex
from rapidfuzz.distance import Indel

from textnorm.core.edits import Analysis
from textnorm.core.stage import LINE, ConfiguredStage, checked_text
from textnorm.core.summary import FALLBACK
from textnorm.tasks.text.confidence import Change, least_confidence
from textnorm.tasks.text.non_words import non_words
from textnorm.tasks.text.step import Replacement, covered

SPELLING_TASKS = ("historical", "lexical")
_PIECES = re.compile(r"\s+|\S+")
# Web and mail addresses, handles, tags and numbers
PROTECTED = regex.compile(
    r"(?<![\w@#.+-])(?:(?:https?://|www\.)\S+|[@#]\w+|[\w.+-]{1,64}+@[\w-]+(?:\.[\w-]+)+|"
    r"[\w-]{1,64}+\.(?:com|org|net|edu|gov)\b\S*|\d++(?:[.,:/]\d+)*+(?![\w]))"
)


class Model(ABC):
    gpus: float = 0
    confidence: float = 0  # what a change needs, unless the user says otherwise
    keeps_non_words: bool = True

    @abstractmethod
    def replacements(self, lines: Sequence[str]) -> tuple[list[list[Change]], int]:
        """Each line's replacements in order, and how many outputs were unusable, so that the input stayed."""


class LearnedStage(ConfiguredStage):
    """`rebuild` makes its like in another process."""

    def __init__(
        self, model: Model, kind: str, settings: Mapping[str, Any], protected: list[str], rebuild: Callable[[], object]
    ) -> None:
        super().__init__(settings)
        self._model, self._kind = model, kind
        self._protected, self._rebuild, self.gpus = protected, rebuild, model.gpus
        self._least = least_confidence(settings.get("options", {}), model.confidence)

    def analyze(self, text: str) -> Analysis:
        return self.analyze_batch([text])[0]

    def analyze_batch(self, texts: Sequence[str]) -> list[Analysis]:
        analyses, fallbacks = self._with_fallbacks(texts)
        if fallbacks:
            warnings.warn("the model gave runaway or invalid output, so the input stayed there", stacklevel=2)
        return analyses

    def normalize_batch(self, texts: Sequence[str]) -> tuple[list[str], Counter[str]]:
        analyses, fallbacks = self._with_fallbacks(texts)
        counts = Counter({self._kind: sum(len(each.edits) for each in analyses), FALLBACK: fallbacks})
        return [each.text for each in analyses], +counts

    def _with_fallbacks(self, texts: Sequence[str]) -> tuple[list[Analysis], int]:
        lines = [list(LINE.finditer(checked_text(text))) for text in texts]
        found, fallbacks = self._model.replacements([line[0] for each in lines for line in each])
        remaining = map(self._accepted, (line[0] for each in lines for line in each), found)
        analyses = []
        for text, own in zip(texts, lines, strict=True):
            protected = covered(text, self._protected) if self._protected else None
            moved = (
                (line.start() + start, line.start() + end, new, rule, chance)
                for line in own
                for start, end, new, rule, chance in next(remaining)
            )
            changes = [
                each
                for each in moved
                if each[2] != text[each[0] : each[1]] and not (protected and any(protected[each[0] : each[1]]))
            ]
            analysis = Analysis.from_replacements(text, ((*each[:3], self._kind, each[3]) for each in changes))
            analyses.append(replace(analysis, confidences=tuple(each[4] for each in changes)))
        return analyses, fallbacks

    def _accepted(self, line: str, found: list[Change]) -> list[Change]:
        """Drops changes that are unsure or touch a non-word. Adjoining ones merge two words, and so go together."""
        is_guarded = self._model.keeps_non_words and self._kind in (*SPELLING_TASKS, "capitals")
        kept = non_words(line) if found and is_guarded else bytearray()
        groups: list[list[Change]] = []
        for each in found:
            if not groups or groups[-1][-1][1] != each[0]:
                groups.append([])
            groups[-1].append(each)
        sure = (group for group in groups if min(each[4] for each in group) >= self._least)
        return [each for group in sure if not any(kept[group[0][0] : group[-1][1]]) for each in group]

    def __reduce__(self) -> tuple[Callable[[], object], tuple[()]]:
        return self._rebuild, ()


def differences(old: str, new: str, rule: str, offset: int = 0) -> Iterator[Replacement]:
    """The runs of whole words in which two texts differ, but for those that would change something protected."""
    before, after = _PIECES.findall(old), _PIECES.findall(new)
    at = new_at = 0
    for same in Indel.opcodes(before, after).as_matching_blocks():
        source, target = "".join(before[at : same.a]), "".join(after[new_at : same.b])
        if source != target and PROTECTED.findall(source) == PROTECTED.findall(target):
            yield offset, offset + len(source), target, rule
        offset += len(source) + sum(map(len, before[same.a : same.a + same.size]))
        at, new_at = same.a + same.size, same.b + same.size


def chunks(line: str, most_bytes: int) -> Iterator[tuple[int, str]]:
    """A line in pieces, each with its start. It is cut after a sentence if it can be, and else at a space."""
    start = 0
    while start < len(line):
        window = line[start : start + most_bytes].encode("utf-8", "replace")[:most_bytes].decode("utf-8", "ignore")
        size = len(window)
        if start + size < len(line):
            stop = max(window.rfind(mark + " ") + 1 for mark in ".!?")
            size = next((cut for cut in (stop * (stop > size // 3), window.rfind(" ")) if cut > 0), size)
        piece = line[start : start + max(size, 1)]
        if piece.strip():
            yield start + len(piece) - len(piece.lstrip()), piece.strip()
        start += len(piece)
