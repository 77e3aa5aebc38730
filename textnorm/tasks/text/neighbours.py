"""Keeps two numbers in a row apart while they are words. Read aloud, 20 5 would come back as 25."""

import re
from collections.abc import Iterator, Mapping
from typing import Any

from textnorm.core.stage import TextStage
from textnorm.tasks.text.step import Replacement, StepOptions, TextRewriter

_REACH = 64  # characters on each side: more than any telephone number or date


class Neighbours(TextRewriter):
    """Puts a comma between two numbers, unless `reader` reads them as one, like 20 000.

    The setting `apart` lists the words that can stand inside the name of a number, as in 100 and 5.
    """

    kind = "spacing"

    def __init__(self, settings: Mapping[str, Any], options: StepOptions, reader: TextStage) -> None:
        super().__init__(settings, options)
        self._reader = reader
        words = [re.escape(word) for word in settings["apart"]]
        joined = "".join(f"|(?<=00) {word} [0-9]| {word} [2-9]0(?![0-9])" for word in words)
        self._pairs = re.compile(f"[0-9](?=[ \u00a0\u202f][0-9]{joined})")

    def _replacements(self, text: str) -> Iterator[Replacement]:
        for pair in self._pairs.finditer(text):
            gap = pair.end()
            start = max(gap - _REACH, 0)
            edits = self._reader.analyze(text[start : gap + _REACH]).edits
            if not any(edit.start < gap - start < edit.end for edit in edits):
                yield gap, gap + 1, ", ", "neighbours"
