"""Runs a word model of format 1 on running text as release 0.1.0 did, so that a stored model keeps its output.

This repeats parts of words.py on purpose. That module may improve, and this one must not change.
"""

import re
from collections.abc import Iterator, Sequence

import regex

from textnorm.tasks.learned.stage import PROTECTED, Model
from textnorm.tasks.learned.words import Guess, Word, WordModel
from textnorm.tasks.text.casing import cased_like
from textnorm.tasks.text.confidence import Change

_CHUNK = re.compile(r"\S+")
_NO_MARK = r"""[^.,;:!?…"„“”«»‹›()\[\]{}<>/|*—–]"""
_PARTS = regex.compile(rf"{_NO_MARK}++(?:[.]{_NO_MARK}++){{0,8}}")
_CORE = regex.compile(r"(?:[\p{L}\p{N}]|(?<!\S)\p{M})(?:.*[\p{L}\p{M}\p{N}])?\p{M}*")
_LETTER = regex.compile(r"\p{L}")
_UNSPACED = regex.compile(r"[\p{Thai}\p{Lao}\p{Khmer}\p{Han}\p{Hiragana}\p{Katakana}]")
_LONGEST_WORD, _LONGEST_UNSPLIT = 64, 16


class Version1Words(Model):
    """A word that training never showed changes only if its best output is as likely as `threshold`."""

    def __init__(self, model: WordModel, threshold: float) -> None:
        self._model, self._threshold, self.gpus = model, threshold, model.gpus
        self._learns_case, self._known = model.learns_case, model.known

    def replacements(self, lines: Sequence[str]) -> tuple[list[list[Change]], int]:
        split = [list(self._words(line)) for line in lines]
        given = split if self._learns_case else [[Word(a, text.lower(), b) for a, text, b in words] for words in split]
        outputs, fallbacks = self._model.outputs(given)
        return list(map(self._placed, lines, split, outputs)), fallbacks

    def _placed(self, line: str, words: Sequence[Word], guesses: Sequence[Guess]) -> list[Change]:
        found = []
        for (start, text, is_open), (new, rule, chance, is_unseen) in zip(words, guesses, strict=True):
            differs = is_open and new != (text if self._learns_case else text.lower())
            if differs and not (is_unseen and chance < self._threshold):
                end, cased = start + len(text), new if self._learns_case else cased_like(text, new)
                # A word that is merged into the one before takes its space along.
                start -= not new and line[start - 1 : start] == " "
                found.append((start, end, cased, rule, self._model.calibration(chance, is_unseen)))
        return found

    def _words(self, line: str) -> Iterator[Word]:
        for chunk in _CHUNK.finditer(line):
            text, start = chunk[0], chunk.start()
            is_known = self._learns_case and text.lower() in self._known
            if text.isalpha() and len(text) <= _LONGEST_UNSPLIT:
                yield Word(start, text, True)
            elif (found := PROTECTED.search(text)) and not (is_known and len(text) == 1):
                yield Word(start + found.start(), found[0], False)
            elif is_known:
                yield Word(start, text, True)
            else:
                yield from self._inside(text, start) if _LETTER.search(text) else [Word(start, text, False)]

    def _inside(self, chunk: str, offset: int) -> Iterator[Word]:
        for part in _PARTS.finditer(chunk):
            core = part if part[0].lower() in self._known else _CORE.search(chunk, *part.span())
            if core and len(core[0]) > _LONGEST_UNSPLIT and _UNSPACED.match(core[0]):
                yield from self._segmented(core[0], offset + core.start())
            elif core and _LETTER.search(core[0]):
                yield Word(offset + core.start(), core[0], len(core[0]) <= _LONGEST_WORD)

    def _segmented(self, run: str, offset: int) -> Iterator[Word]:
        """Yields the longest words from training in a script with no spaces. What lies between them stays."""
        start = 0
        while start < len(run):
            sizes = range(min(_LONGEST_UNSPLIT, len(run) - start), 1, -1)
            size = next((size for size in sizes if run[start : start + size] in self._known), 0)
            if size:
                yield Word(offset + start, run[start : start + size], True)
            start += size or 1
