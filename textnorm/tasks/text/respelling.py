"""Respells an old word where a change of letters makes it a far commoner modern one."""

from bisect import bisect_left
from collections.abc import Iterator, Mapping
from functools import lru_cache
from math import inf
from typing import Any

import regex

from textnorm.core.edits import Analysis, with_doubts
from textnorm.core.errors import MissingExtraError
from textnorm.core.stage import LINE, checked_text
from textnorm.tasks.text import casing
from textnorm.tasks.text.confidence import Calibration, Change, ages, least_confidence, lowered
from textnorm.tasks.text.frequencies import zipf_scores
from textnorm.tasks.text.non_words import non_words
from textnorm.tasks.text.step import Replacement, StepOptions, TextRewriter

_WORD = regex.compile(r"(?<![\w@#'’]|\w[./])\p{L}[\p{L}\p{M}]*+(?:['’]d)?+(?![\w@'’]|\.\p{Ll})")
_LONGEST, _MOST_CHANGES, _MOST_VARIANTS, _MOST_CACHED = 30, 5, 300, 100_000
# In Zipf scores, where 1 is a factor of ten. Being listed proves nothing, since word lists hold old spellings too.
_RAREST_RESULT, _SCORE_IF_UNLISTED, _LISTED_NAME, _COMMON = 2.0, 0.5, 2.5, 4.6
_COST_OF_CHANGE, _COST_OF_NAME, _COST_OF_SHORT = 0.4, 1.5, 1.0
_NEARNESS = 3.0  # among the words that are common enough, the cost of the changes counts this many times
_CONFIDENCE, _OLD_WORD = 0.4, 0.99
_CALIBRATION, _CHANGE_RATE = (0.5, 0.3, -0.5), 0.2  # for a language that has no pairs to fit them on


class Respelling(TextRewriter):
    """Its settings are the `language`, the `gain` that a change needs, and `changes` as [old, new] or [old, new, cost].

    In `old`, ^ and $ are the edges of the word. `good words` never change, and one with a capital stays only so.
    `old words` gives the modern form of words that no change of letters would find. `calibration` and `change rate`
    are as in a trained model.
    """

    kind = "respelling"

    def __init__(self, settings: Mapping[str, Any], options: StepOptions) -> None:
        super().__init__(settings, options)
        try:
            self._scores = zipf_scores(settings["language"])
        except MissingExtraError as error:
            raise MissingExtraError(f"{error}. Or fold only the glyphs, with --option level=glyphs.") from None
        self._changes_of_letters = [
            (old, new, cost[0] if cost else _COST_OF_CHANGE) for old, new, *cost in settings["changes"]
        ]
        self._good, self._old = frozenset(settings.get("good words", "").split()), settings.get("old words", {})
        self._calibration = Calibration(*settings.get("calibration", _CALIBRATION))
        self._least = least_confidence(options.options, _CONFIDENCE)
        self._results = sorted(word for word, score in self._scores.items() if score >= _RAREST_RESULT)
        self._modern = lru_cache(_MOST_CACHED)(self.best)

    def __reduce__(self) -> tuple[type["Respelling"], tuple[Any, ...]]:
        return Respelling, (self._settings, StepOptions(self._options, self._protected))

    def analyze(self, text: str) -> Analysis:
        found = list(self._guesses(checked_text(text)))
        analysis = self._analysis(text, (each[:4] for each in found))
        return with_doubts(analysis, ((start, end, chance) for start, end, _, _, chance in found))

    def _replacements(self, text: str) -> Iterator[Replacement]:
        return (each[:4] for each in self._guesses(text))

    def _guesses(self, text: str) -> Iterator[Change]:
        kept, usual = non_words(text), self._settings.get("change rate", _CHANGE_RATE)
        for line in LINE.finditer(text):
            words = [word for word in _WORD.finditer(text, *line.span()) if not kept[word.start()]]
            found = [self._modern(word[0], _starts_sentence(text, word.start())) for word in words]
            if any(chances := [chance for _, chance in found]):
                for word, (new, chance), age in zip(words, found, ages(chances, usual), strict=True):
                    if chance and (confidence := lowered(chance, age)) >= self._least:
                        yield word.start(), word.end(), new, "commoner", confidence

    def best(self, word: str, is_first: bool) -> tuple[str, float]:
        """Returns the likeliest modern form, and the chance that it is right, which is 0 if the word stays."""
        old, pattern = word.lower().replace("’", "'"), casing.pattern(word)
        score = self._scores.get(old.casefold(), _SCORE_IF_UNLISTED)
        is_good = old in self._good or (pattern != casing.LOWER and casing.titled(old) in self._good)
        if is_good or (pattern == casing.UPPER and len(word) < 5) or len(word) > _LONGEST:
            return word, 0
        is_name = pattern != casing.LOWER and not is_first and not self._settings.get("capital nouns")
        if old in self._old and not is_name:
            return casing.cased_like(word, self._old[old]), _OLD_WORD
        if score >= _COMMON:
            return word, 0
        cost_of_name = self._settings.get("cost of name", _COST_OF_NAME) * is_name
        needed = score + self._settings["gain"] + cost_of_name + _COST_OF_SHORT * (len(old) < 3)
        gains: dict[str, float] = {}
        weights: dict[str, float] = {}
        # An old spelling that is far from today's is not common today, so this would be a name: Chad is not hat.
        most = _COST_OF_CHANGE * 1.5 if pattern != casing.LOWER and score >= _LISTED_NAME else inf
        for new, cost in (each for each in self._variants(old) if each[1] < most):
            if (found := self._scores.get(new.casefold(), 0)) >= _RAREST_RESULT and found - cost > needed:
                gains[new] = max(gains.get(new, 0), found - cost - needed)
                weights[new] = max(weights.get(new, 0), 10 ** (found - _NEARNESS * cost))
        if (best := max(weights, key=weights.__getitem__, default=old)) == old:
            return word, 0
        # The word list writes ß as ss, so forms that differ only in that are no rivals.
        rivals = sum(each for new, each in weights.items() if new.casefold() != best.casefold()) / weights[best]
        chance = self._calibration(1 / (1 + rivals + 10 ** -gains[best]), score == _SCORE_IF_UNLISTED)
        return casing.cased_like(word, best), chance

    def _variants(self, word: str) -> Iterator[tuple[str, float]]:
        """Each with its cost, those with the fewest changes first. No letter is changed twice."""
        edged = f"^{word}$"
        places = sorted(
            (start, start + len(old), new, cost)
            for old, new, cost in self._changes_of_letters
            if old in edged
            for start in range(len(edged))
            if edged.startswith(old, start)
        )
        growing = [("", 0, 0, 0.0)]
        for written, done, changes, spent in growing:
            for start, end, new, cost in places:
                if start < done or len(growing) >= _MOST_VARIANTS or changes == _MOST_CHANGES:
                    continue
                if self._can_start(opening := written + edged[done:start] + new):
                    growing.append((opening, end, changes + 1, spent + cost))
                    yield (opening + edged[end:]).strip("^$"), spent + cost

    def _can_start(self, opening: str) -> bool:
        folded = opening.lstrip("^").casefold()
        index = bisect_left(self._results, folded)
        return index < len(self._results) and self._results[index].startswith(folded)


def _starts_sentence(text: str, start: int) -> bool:
    return text[max(start - 3, 0) : start].rstrip(" ")[-1:] in ".!?\r\n"
