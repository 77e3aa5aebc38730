"""A passage is the running text of one block, as a stage should see it. Its runs tell where that text came from."""

import re
from collections.abc import Callable, Iterable, Iterator
from enum import Enum, auto
from operator import itemgetter
from typing import NamedTuple, TypeAlias, cast

OBJECT = "\ufffc"  # stands for code and the like
JOIN = "\0"  # in a run's text, a line break inside a word
SENTENCE, LINE, CELL, INLINE = ".\n", "\n", ", ", " "  # what follows a passage once markup is stripped
_HYPHENS = "-‐¬⸗\u00ad"
_BREAK = re.compile(r"[\r\n][ \t\r\n]*+")
_BREAK_OR_JOIN = re.compile(r"[\r\n\0][ \t\r\n\0]*+")
_MAY_BE_SPLIT = re.compile(rf"[{_HYPHENS}][ \t]*+[\r\n]").search
_BLANK = " \t\r\n\0"
_text_of = itemgetter(1)


class Origin(Enum):
    PLAIN = auto()  # the source has the same characters
    VERBATIM = auto()  # likewise, in a place where nothing can be escaped
    CODED = auto()  # the source has an entity or an escape
    FIXED = auto()  # no edit may touch it
    LAYOUT = auto()  # a line break, or what stands between the parts of a word


class Run(NamedTuple):
    start: int
    text: str
    end: int
    origin: Origin


# Most passages do not change, so a reader may note only a run's start and text until it is asked for more.
Noted: TypeAlias = tuple[int, str] | Run
Change: TypeAlias = tuple[int, int, str]


class Hint(NamedTuple):
    """Says how to read the runs from `first` up to `last`."""

    first: int
    last: int
    kind: str
    format: str


class Passage:
    __slots__ = ("ending", "hints", "joins_words", "lang", "runs", "text")

    def __init__(self, runs: list[Noted], ending: str, joins_words: bool) -> None:
        self.runs, self.ending, self.joins_words = runs, ending, joins_words
        self.lang: str | None = None
        self.hints: Iterable[Hint] = ()
        text = "".join(map(_text_of, runs))
        if joins_words and (JOIN in text or _MAY_BE_SPLIT(text)):
            text = applied(text, self.layout(text))
        elif "\n" in text or "\r" in text:
            text = " ".join(filter(None, [line.strip(" \t") for line in text.replace("\r", "\n").split("\n")]))
        self.text = text.strip(" \t")

    def layout(self, joined: str) -> Iterator[Change]:
        """Yields the changes that turn the joined runs into the text."""
        blank = _BLANK if self.joins_words else _BLANK[:-1]
        start, end = len(joined) - len(joined.lstrip(blank)), len(joined.rstrip(blank))
        if start:
            yield 0, start, ""
        for found in (_BREAK_OR_JOIN if self.joins_words else _BREAK).finditer(joined, start, end):
            first, last = found.span()
            while joined[first - 1] in " \t":
                first -= 1
            has_hyphen = self.joins_words and joined[first - 1] in _HYPHENS and joined[first - 2 : first - 1].isalpha()
            if self.joins_words and JOIN in found[0]:
                yield first - has_hyphen, last, ""
            elif has_hyphen and joined[last].isalpha():
                # Before a capital, the hyphen belongs to a compound.
                yield first - (joined[last].islower() or joined[first - 2].isupper()), last, ""
            else:
                yield first, last, " "
        if start <= end < len(joined):
            yield end, len(joined), ""

    def pieces(self, runs: list[Run]) -> list[Run]:
        """Takes its runs in full. Returns runs whose texts join to exactly `text`."""
        joined = "".join(map(_text_of, runs))
        return runs if joined == self.text else list(_laid_out(runs, self.layout(joined)))


def in_full(runs: list[Noted]) -> list[Run]:
    """For the runs of a reader that notes them all in full."""
    return cast(list[Run], runs)


def applied(text: str, changes: Iterable[tuple[int, int, str, *tuple[str, ...]]]) -> str:
    parts: list[str] = []
    copied = 0
    for start, end, new, *_ in changes:
        parts += text[copied:start], new
        copied = end
    return "".join(parts) + text[copied:]


def _laid_out(runs: list[Run], changes: Iterable[Change]) -> Iterator[Run]:
    """Applies changes to the joined text of runs. The new text of each goes where the change starts."""
    pending, done = iter(changes), (1 << 62, 1 << 62, "")
    first, last, new = next(pending, done)
    at = 0
    for run in runs:
        offset, size = 0, len(run.text)
        while first < at + size:
            if offset < first - at:
                yield part_of(run, offset, first - at)
            start, offset = max(first - at, 0), min(last - at, size)
            part = run if offset - start == size else part_of(run, start, offset)
            yield Run(part.start, new, part.end, Origin.LAYOUT)
            if last > at + size:
                new = ""
                break
            first, last, new = next(pending, done)
        if offset < size or not size:
            yield part_of(run, offset, size) if offset else run
        at += size


def part_of(run: Run, start: int, end: int) -> Run:
    """Where the source is not the text, the first part stands for all of it."""
    if run.end - run.start == len(run.text):
        return Run(run.start + start, run.text[start:end], run.start + end, run.origin)
    return Run(run.end if start else run.start, run.text[start:end], run.end, run.origin)


def character_offsets(data: bytes) -> Callable[[int], int]:
    """Returns a function from offsets in UTF-8 to offsets in characters. It is quick for offsets that are close."""
    if data.isascii():
        return int
    last = counted = 0

    def offset(byte: int) -> int:
        nonlocal last, counted
        counted += len(data[last:byte].decode()) if byte >= last else -len(data[byte:last].decode())
        last = byte
        return counted

    return offset
