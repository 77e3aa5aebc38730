"""What the readers of all formats share."""

import html
import re
from abc import ABC, abstractmethod
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from textnorm.core.errors import InputError
from textnorm.documents.passages import CELL, LINE, OBJECT, SENTENCE, Noted, Origin, Passage, Run, in_full

DOCUMENT_LIMIT = 128 << 20  # characters that a reader holds at once
_ENTITY = re.compile(r"&(?:#[0-9]{1,9};?|#[xX][0-9a-fA-F]{1,8};?|[a-zA-Z][a-zA-Z0-9]{1,31};?)")
_SURROGATE = re.compile("[\ud800-\udfff]")
# The digits of a superscript are raised, since 10 with a 3 above it is not 103.
RAISED = str.maketrans("0123456789-−+", "⁰¹²³⁴⁵⁶⁷⁸⁹⁻⁻⁺")
POWER = re.compile("[-−+]?[0-9]+")


class Preferences(NamedTuple):
    strip: bool = False
    keep: frozenset[str] = frozenset()  # of what stripping drops
    skipped_elements: frozenset[str] = frozenset()
    choice: bool = False


class MarkupError(InputError):
    def __init__(self, line: int, message: str) -> None:
        super().__init__(line, message)

    def __str__(self) -> str:
        return "line {}: {}".format(*self.args)


class Reader(ABC):
    """Reads one document. After `read`, `source` is the part of it that the returned passages stand in."""

    joins_words = False  # whether a word may be split at the end of a line

    def __init__(self, preferences: Preferences) -> None:
        self.preferences, self.source = preferences, ""
        self.runs: list[Noted] = []  # of the passage under way
        self.passages: list[Passage] = []
        self._held: list[str] = []
        self._held_size = 0

    def read(self, text: str, is_last: bool) -> list[Passage]:
        """Takes the next piece. This reader needs the whole document, and gives nothing before its end."""
        self._held.append(text)
        self._held_size += len(text)
        if self._held_size > DOCUMENT_LIMIT:
            raise too_large(1)
        self.source, self.passages = "", []
        if is_last:
            self.source, self._held, self._held_size = "".join(self._held), [], 0
            self.parse()
        return self.passages

    @abstractmethod
    def parse(self) -> None:
        """Fills `passages` from `source`."""

    def close(self, ending: str = LINE) -> None:
        """Ends the passage under way."""
        for run in self.runs:
            if run[1].strip(" \t\r\n\0"):
                self.passages.append(Passage(self.runs.copy(), ending, self.joins_words))
                break
        self.runs.clear()

    def end_row(self) -> None:
        if self.passages and self.passages[-1].ending == CELL:
            self.passages[-1].ending = SENTENCE

    def located(self, passage: Passage) -> list[Run]:
        """Returns a passage's runs in full, with offsets in the characters of `source`."""
        return in_full(passage.runs)

    def protected(self, text: str) -> Iterator[tuple[int, int]]:
        """Yields the spans of a passage's text that would mean something else in the format if they were edited."""
        return iter(())

    def written(self, new: str, place: Run, pieces: Sequence[Run]) -> str | None:
        """Returns new text as it must stand in the source in place of a run, or None if it cannot stand there."""
        return new

    def code(self, start: int, end: int, text: str) -> Run:
        """Returns the run for code or a formula inside a sentence."""
        return Run(start, text, end, Origin.CODED) if self.preferences.strip else Run(start, OBJECT, end, Origin.FIXED)


def too_large(line: int) -> MarkupError:
    return MarkupError(
        line,
        f"over {DOCUMENT_LIMIT >> 20} Mi characters must be held from here on, which is the limit. Split the file.",
    )


def utf8(text: str) -> bytes:
    """A lone surrogate becomes another character of the same width, so that offsets hold."""
    try:
        return text.encode()
    except UnicodeEncodeError:
        return _SURROGATE.sub("\ufffd", text).encode()


def with_entities(source: str, start: int, end: int) -> Iterator[Run]:
    """Yields the runs of text in which HTML's entities may stand."""
    for found in _ENTITY.finditer(source, start, end):
        text, stop = html.unescape(found[0]), found.end()
        # An old name needs no semicolon, so letters may follow it: &nbsp5.
        while len(text) > 1 and stop > found.start() and text[-1] == source[stop - 1]:
            text, stop = text[:-1], stop - 1
        if text != source[found.start() : stop]:
            yield Run(start, source[start : found.start()], found.start(), Origin.PLAIN)
            yield Run(found.start(), text, stop, Origin.CODED if len(text) == 1 else Origin.FIXED)
            start = stop
    yield Run(start, source[start:end], end, Origin.PLAIN)
