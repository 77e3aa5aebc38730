"""Respells an old word where a change of letters makes it a far commoner modern one."""

import re
from bisect import bisect_left
from collections.abc import Iterator, Mapping
from functools import lru_cache
from typing import Any

import regex

from textnorm.core.errors import MissingExtraError
from textnorm.tasks.text import casing
from textnorm.tasks.text.frequencies import zipf_scores
from textnorm.tasks.text.non_words import non_words
from textnorm.tasks.text.step import Replacement, StepOptions, TextRewriter

_WORD = regex.compile(r"(?<![\w@#'’]|\w[./])\p{L}[\p{L}\p{M}]*+(?![\w@'’]|\.\p{Ll})")
_LONGEST, _MOST_CHANGES, _MOST_VARIANTS, _MOST_CACHED = 30, 5, 300, 100_000
# In Zipf scores, where 1 is a factor of ten. Being listed proves nothing, since word lists hold old spellings too.
_RAREST_RESULT, _SCORE_IF_UNLISTED, _COMMON = 2.0, 0.5, 4.6
_COST_OF_CHANGE, _COST_OF_NAME, _COST_OF_SHORT = 0.4, 1.5, 1.0


class Respelling(TextRewriter):
    """Its settings are the `language`, the `gain` that a change needs, and `changes` as [old, new] pairs.

    In `old`, ^ and $ are the edges of the word. `good words` never change, and one with a capital stays only so.
    `old words` gives the modern form of words that no change of letters would find.
    """

    kind = "respelling"

    def __init__(self, settings: Mapping[str, Any], options: StepOptions) -> None:
        super().__init__(settings, options)
        try:
            self._scores = zipf_scores(settings["language"])
        except MissingExtraError as error:
            raise MissingExtraError(f"{error}. Or fold only the glyphs, with --option level=glyphs.") from None
        self._changes_of_letters = [(re.compile(re.escape(old)), new) for old, new in settings["changes"]]
        self._good, self._old = frozenset(settings.get("good words", "").split()), settings.get("old words", {})
        self._results = sorted(word for word, score in self._scores.items() if score >= _RAREST_RESULT)
        self._modern = lru_cache(_MOST_CACHED)(self._best)

    def __reduce__(self) -> tuple[type["Respelling"], tuple[Any, ...]]:
        return Respelling, (self._settings, StepOptions(self._options, self._protected))

    def _replacements(self, text: str) -> Iterator[Replacement]:
        kept = non_words(text)
        for word in _WORD.finditer(text):
            if kept[word.start()]:
                continue
            is_first = text[max(word.start() - 3, 0) : word.start()].rstrip(" ")[-1:] in ".!?\r\n"
            if len(word[0]) <= _LONGEST and (new := self._modern(word[0], is_first)) != word[0]:
                yield word.start(), word.end(), new, "commoner"

    def _best(self, word: str, is_first: bool) -> str:
        old, pattern = word.lower(), casing.pattern(word)
        score = self._scores.get(old.casefold(), _SCORE_IF_UNLISTED)
        is_good = old in self._good or (pattern != casing.LOWER and casing.titled(old) in self._good)
        if is_good or (pattern == casing.UPPER and len(word) < 5):
            return word
        is_name = pattern != casing.LOWER and not is_first and not self._settings.get("capital nouns")
        if old in self._old and not is_name:
            return casing.cased_like(word, self._old[old])
        if score >= _COMMON:
            return word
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
                if start < done or len(growing) >= _MOST_VARIANTS or changes == _MOST_CHANGES:
                    continue
                if self._can_start(opening := written + edged[done:start] + new):
                    growing.append((opening, end, changes + 1))
                    yield (opening + edged[end:]).strip("^$"), changes + 1

    def _can_start(self, opening: str) -> bool:
        folded = opening.lstrip("^").casefold()
        index = bisect_left(self._results, folded)
        return index < len(self._results) and self._results[index].startswith(folded)
