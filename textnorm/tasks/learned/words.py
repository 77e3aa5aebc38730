"""Runs a model of single words on running text, and keeps the punctuation around them."""

import re
from abc import abstractmethod
from collections.abc import Collection, Container, Iterator, Sequence
from functools import cached_property
from string import ascii_lowercase
from typing import NamedTuple

import regex
from rapidfuzz.distance import Indel

from textnorm.core.words import UNSPACED, WORD_CHARACTER
from textnorm.tasks.learned.stage import PROTECTED, Model
from textnorm.tasks.text.casing import cased_like
from textnorm.tasks.text.confidence import Calibration, Change, ages, lowered

LONGEST_WORD = 64
_CHUNK = re.compile(r"\S+")
_NO_MARK = r"""[^.,;:!?…"„“”«»‹›()\[\]{}<>/|*—–]"""
_PARTS = regex.compile(rf"{_NO_MARK}++(?:[.]{_NO_MARK}++){{0,8}}")
_CORE = regex.compile(rf"(?:(?!\p{{M}})|(?<!\S)){WORD_CHARACTER}(?:.*{WORD_CHARACTER})?")
_LETTER = regex.compile(r"\p{L}")
_MARK = regex.compile(r"\p{M}")
_UNSPACED = regex.compile(UNSPACED)
_COMPOUND_NAME = regex.compile(r"\w-\p{Lu}")
_NAME = regex.compile(r"(?!.*(.)\1\1)\p{Lu}\p{Ll}+")  # and not drawn out
_IN_SENTENCE = regex.compile(r"(?<=\p{L},? )")
_LONGEST_UNSPLIT, _SHORTEST_RUN = 16, 7
_OLD_LINE = 0.35  # the age, in log odds, from which a line is clearly old


class Word(NamedTuple):
    """`is_open` unless it must stay as it is."""

    start: int
    text: str
    is_open: bool


class Guess(NamedTuple):
    """`chance` is the model's own probability for `text`, before calibration."""

    text: str
    rule: str
    chance: float
    is_unseen: bool = False


class WordModel(Model):
    """Without `learns_case`, the model gets words in lower case, and their capitals are put back afterwards."""

    learns_case: bool = False
    known: Collection[str] = frozenset()  # in lower case
    listed: Container[str] = frozenset()  # the modern words that it has a list of
    good: Container[str] = frozenset()  # in lower case: modern words, whose letters stay
    contested: Container[str] = frozenset()  # modern words that are also old spellings, and stay but in an old line
    keeps_names: bool = False
    calibration: Calibration = Calibration()
    change_rate: float = 0  # of old text. If it is known, a line with fewer old words makes the model less sure.

    @abstractmethod
    def outputs(self, sentences: Sequence[Sequence[Word]]) -> tuple[list[list[Guess]], int]:
        """Returns each word's output, and the count of fallbacks."""

    def replacements(self, lines: Sequence[str]) -> tuple[list[list[Change]], int]:
        split = [list(self.words(line)) for line in lines]
        given = split if self.learns_case else [[Word(a, text.lower(), b) for a, text, b in words] for words in split]
        outputs, fallbacks = self.outputs(given)
        return list(map(self._placed, lines, split, outputs)), fallbacks

    def _placed(self, line: str, words: Sequence[Word], guesses: Sequence[Guess]) -> list[Change]:
        guesses, chances = _with_whole_merges(words, guesses), [0.0] * len(words)
        for index, ((start, text, is_open), (new, _, chance, is_unseen)) in enumerate(zip(words, guesses, strict=True)):
            differs = is_open and new != (text if self.learns_case else text.lower())
            if differs and not (new and new.lower() != text.lower() and self._is_good(line, start, text, new)):
                chances[index] = self.calibration(chance, is_unseen)
        by_word = ages(chances, self.change_rate) if self.change_rate and any(chances) else [0.0] * len(words)
        found = []
        for (start, text, _), (new, rule, _, _), chance, age in zip(words, guesses, chances, by_word, strict=True):
            if chance and (age >= _OLD_LINE or text.lower() not in self.contested or new.casefold() == text.casefold()):
                end = start + len(text)
                # A word that is merged into the one before takes its space along.
                start -= not new and line[start - 1 : start] == " "
                found.append(
                    (start, end, new if self.learns_case else cased_like(text, new), rule, lowered(chance, age))
                )
        return found

    def _is_good(self, line: str, start: int, word: str, new: str) -> bool:
        """Returns whether it is a listed word, or a name that training never showed and that `new` would respell."""
        if word.lower() in self.good:
            return True
        if not self.keeps_names or word.lower() in self.known:
            return False
        # Only where capitals are learned do they tell a name from a noun.
        is_name = self.learns_case and _IN_SENTENCE.match(line, start) and _NAME.fullmatch(word)
        gains_marks = set(new.lower()) - set(word.lower() + ascii_lowercase + " ")  # a name may lack its accents too
        return bool(_COMPOUND_NAME.search(word) or (is_name and not gains_marks))

    def words(self, line: str) -> Iterator[Word]:
        for chunk in _CHUNK.finditer(line):
            text, start = chunk[0], chunk.start()
            if text.isalpha() and len(text) <= _LONGEST_UNSPLIT and (text.isascii() or not self._is_run(text)):
                yield Word(start, text, True)
            elif (found := PROTECTED.search(text)) and not (len(text) == 1 and self.learns_case and text in self.known):
                yield Word(start, found[0], False)._replace(start=start + found.start())
            elif self.learns_case and text.lower() in self.known:
                yield Word(start, text, True)
            else:
                yield from self._inside(text, start) if _LETTER.search(text) else [Word(start, text, False)]

    def _inside(self, chunk: str, offset: int) -> Iterator[Word]:
        for part in _PARTS.finditer(chunk):
            core = part if part[0].lower() in self.known else _CORE.search(chunk, *part.span())
            if core and self._is_run(core[0]):
                yield from self._segmented(core[0], offset + core.start())
            elif core and _LETTER.search(core[0]):
                yield Word(offset + core.start(), core[0], len(core[0]) <= LONGEST_WORD)
        # Corpora of social media have each sign as a token, and it tells where a sentence starts.
        if self.learns_case and chunk[-1] in ".,:!?" and chunk[-2:-1].isalpha():
            yield Word(offset + len(chunk) - 1, chunk[-1], False)

    def _is_run(self, text: str) -> bool:
        """Returns whether the text is several words of a script with no spaces."""
        if len(text) < _SHORTEST_RUN or not _UNSPACED.match(text):
            return False
        return len(text) > self._longest_word and text not in self.known and text not in self.listed

    @cached_property
    def _longest_word(self) -> int:
        """Of those with no spaces that training showed, less the longest hundredth."""
        sizes = sorted(len(word) for word in self.known if _UNSPACED.match(word))
        return min(sizes[len(sizes) * 99 // 100], _LONGEST_UNSPLIT) if sizes else _LONGEST_UNSPLIT

    def _segmented(self, run: str, offset: int) -> Iterator[Word]:
        """Cuts a run into the fewest known and listed words. Only those from training may change."""
        costs, sizes = [0] * (len(run) + 1), [1] * len(run)
        for start in reversed(range(len(run))):
            costs[start] = costs[start + 1] + 2  # for a character that is in no word
            for end in range(start + 1, min(start + _LONGEST_UNSPLIT, len(run)) + 1):
                is_word = run[start:end] in self.known or run[start:end] in self.listed
                if is_word and costs[end] < costs[start] and not _MARK.match(run, end):
                    costs[start], sizes[start] = costs[end] + 1, end - start
        start = 0
        while start < len(run):
            word = run[start : start + sizes[start]]
            yield Word(offset + start, word, len(word) > 1 and word in self.known)
            start += len(word)


def _with_whole_merges(words: Sequence[Word], guesses: Sequence[Guess]) -> list[Guess]:
    """A word goes if and only if the output before it has taken it in, so that none is lost or doubled."""
    settled = list(guesses)
    host, taken = 0, ""
    for index, word in enumerate(words):
        new, text = settled[host].text.lower(), word.text.lower()
        touches = index > 0 and word.start == words[index - 1].start + len(words[index - 1].text) + 1
        if touches and word.is_open and words[host].is_open and new == taken + text:
            settled[index] = settled[host]._replace(text="")
        elif not settled[index].text and not (
            touches and new != taken and Indel.distance(new, taken + text) < Indel.distance(new, taken)
        ):
            settled[index] = settled[index]._replace(text=word.text)
        host, taken = (index, text) if settled[index].text else (host, taken + text)
    return settled
