"""A passage is the running text of one block, as a stage should see it. Its runs tell where that text came from."""

import re
from collections.abc import Callable, Iterable, Iterator
from enum import Enum, auto
from operator import itemgetter
from typing import NamedTuple, TypeAlias

OBJECT = "\ufffc"  # stands for code and the like
JOIN = "\0"  # in a run's text, a line break inside a word
SENTENCE, LINE, CELL, INLINE = ".\n", "\n", ", ", " "  # what follows a passage once markup is stripped
_BREAK = r"(?<![ \t])[ \t]*+[\r\n][ \t\r\n]*+"
_HYPHEN = "[-‐¬⸗\u00ad]"
_SPLIT_WORD = rf"{_HYPHEN}?(?<![ \t\r\n])[ \t\r\n]*+\0[ \t\r\n\0]*+|(?<=[^\W\d]){_HYPHEN}{_BREAK}(?=[^\W\d])"
_LAYOUT = re.compile(_BREAK)
_LAYOUT_AND_SPLITS = re.compile(f"({_SPLIT_WORD})|{_BREAK}")
_MAY_BE_SPLIT = re.compile(rf"{_HYPHEN}[ \t]*+[\r\n]").search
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
        for found in (_LAYOUT_AND_SPLITS if self.joins_words else _LAYOUT).finditer(joined, start, end):
            if not found.lastindex:
                yield *found.span(), " "
            # Before a capital, the hyphen belongs to a compound.
            elif JOIN in found[0] or joined[found.end()].islower() or joined[found.start() - 1].isupper():
                yield *found.span(), ""
            else:
                yield found.start() + 1, found.end(), ""
        if start <= end < len(joined):
            yield end, len(joined), ""

    def pieces(self, runs: list[Run]) -> list[Run]:
        """Takes its runs in full. Returns runs whose texts join to exactly `text`."""
        return list(changed_runs(runs, self.layout("".join(map(_text_of, runs))), Origin.LAYOUT))


def applied(text: str, changes: Iterable[tuple[int, int, str, *tuple[str, ...]]]) -> str:
    parts, copied = [], 0
    for start, end, new, *_ in changes:
        parts += text[copied:start], new
        copied = end
    return "".join(parts) + text[copied:]


def changed_runs(runs: list[Run], changes: Iterable[Change], origin: Origin) -> Iterator[Run]:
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
            yield part_of(run, start, offset)._replace(text=new, origin=origin)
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
