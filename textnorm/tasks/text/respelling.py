"""Respells an old word where a change of letters makes it a far commoner modern one."""

import re
from collections.abc import Iterator, Mapping
from functools import lru_cache
from typing import Any

import regex

from textnorm.core.errors import MissingExtraError
from textnorm.tasks.text import casing
from textnorm.tasks.text.frequencies import zipf_scores
from textnorm.tasks.text.step import Replacement, StepOptions, TextRewriter

_WORD = regex.compile(r"(?<![\w@#'’]|\w[./])\p{L}[\p{L}\p{M}]*+(?![\w@'’]|\.\p{Ll})")
_LONGEST, _MOST_VARIANTS, _MOST_CACHED = 30, 300, 100_000
# In Zipf scores, where 1 is a factor of ten. Being listed proves nothing, since word lists hold old spellings too.
_RAREST_RESULT, _SCORE_IF_UNLISTED, _COMMON = 2.0, 0.5, 4.6
_COST_OF_CHANGE, _COST_OF_NAME, _COST_OF_SHORT = 0.4, 1.5, 1.0


class Respelling(TextRewriter):
    """Its settings are the `language`, the `gain` that a change needs, and `changes` as [old, new] pairs.

    In `old`, ^ and $ are the edges of the word.
    """

    kind = "respelling"

    def __init__(self, settings: Mapping[str, Any], options: StepOptions) -> None:
        super().__init__(settings, options)
        try:
            self._scores = zipf_scores(settings["language"])
        except MissingExtraError as error:
            raise MissingExtraError(f"{error}. Or fold only the glyphs, with --option level=glyphs.") from None
        self._changes_of_letters = [(re.compile(re.escape(old)), new) for old, new in settings["changes"]]
        self._modern = lru_cache(_MOST_CACHED)(self._best)

    def __reduce__(self) -> tuple[type["Respelling"], tuple[Any, ...]]:
        return Respelling, (self._settings, StepOptions(self._options, self._protected))

    def _replacements(self, text: str) -> Iterator[Replacement]:
        for word in _WORD.finditer(text):
            is_first = text[max(word.start() - 3, 0) : word.start()].rstrip(" ")[-1:] in ".!?\r\n"
            if len(word[0]) <= _LONGEST and (new := self._modern(word[0], is_first)) != word[0]:
                yield word.start(), word.end(), new, "commoner"

    def _best(self, word: str, is_first: bool) -> str:
        old, pattern = word.lower(), casing.pattern(word)
        score = self._scores.get(old.casefold(), _SCORE_IF_UNLISTED)
        if score >= _COMMON or (pattern == casing.UPPER and len(word) < 5):
            return word
        is_name = pattern != casing.LOWER and not is_first and not self._settings.get("capital nouns")
        needed = score + self._settings["gain"] + _COST_OF_NAME * is_name + _COST_OF_SHORT * (len(old) < 3)
        best = word
        for new, changes in self._variants(old):
            found = self._scores.get(new.casefold(), 0)
            if found >= _RAREST_RESULT and found - _COST_OF_CHANGE * changes > needed:
                best, needed = casing.cased_like(word, new), found - _COST_OF_CHANGE * changes
        return best

    def _variants(self, word: str) -> Iterator[tuple[str, int]]:
        """Each with its count of changes, the fewest first. No letter is changed twice."""
        edged = f"^{word}$"
        places = sorted((*found.span(), new) for old, new in self._changes_of_letters for found in old.finditer(edged))
        growing = [("", 0, 0)]
        for written, done, changes in growing:
            for start, end, new in places:
                if start >= done and len(growing) < _MOST_VARIANTS:
                    growing.append((written + edged[done:start] + new, end, changes + 1))
                    yield (growing[-1][0] + edged[end:]).strip("^$"), changes + 1
