"""What the steps beside a grammar's rules share."""

from abc import abstractmethod
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Any, NamedTuple

from textnorm.core.edits import Analysis
from textnorm.core.stage import ConfiguredStage, checked_text
from textnorm.core.summary import Summary

Replacement = tuple[int, int, str, str]  # start, end, the new text, and the rule's name


class StepOptions(NamedTuple):
    """What a step is told of the stage that it is a part of."""

    options: Mapping[str, str]
    protected: Sequence[str]  # texts to leave alone


class TextRewriter(ConfiguredStage):
    """`kind` is the class of its edits, and the name by which a grammar asks for it. No edit crosses a line."""

    kind: str

    def __init__(self, settings: Mapping[str, Any], options: StepOptions) -> None:
        super().__init__(settings)
        self._options, self._protected = options

    @abstractmethod
    def _replacements(self, text: str) -> Iterable[Replacement]:
        """In order. One that changes nothing is dropped."""

    def _changes(self, text: str, replacements: Iterable[Replacement]) -> Iterator[Replacement]:
        protected = covered(text, self._protected) if self._protected else None
        for start, end, new, rule in replacements:
            if new != text[start:end] and not (protected and any(protected[start:end])):
                yield start, end, new, rule

    def analyze(self, text: str) -> Analysis:
        return self._analysis(text, self._replacements(checked_text(text)))

    def _analysis(self, text: str, replacements: Iterable[Replacement]) -> Analysis:
        found = ((start, end, new, self.kind, rule) for start, end, new, rule in self._changes(text, replacements))
        return Analysis.from_replacements(text, found)

    def __call__(self, text: str) -> str:
        return self._rewritten(checked_text(text))[0]

    def _rewritten(self, text: str) -> tuple[str, int, int]:
        return spliced(text, self._changes(text, self._replacements(text)))

    def normalize_batch(self, texts: Sequence[str]) -> tuple[list[str], Counter[str]]:
        results = [self._rewritten(checked_text(text)) for text in texts]
        return [text for text, _, _ in results], +Counter({self.kind: sum(count for _, count, _ in results)})

    def normalize_lines(self, lines: bytes) -> tuple[bytes, Summary]:
        text, count, changed = self._rewritten(lines.decode())
        return text.encode() if count else lines, Summary(changed=changed, edits=+Counter({self.kind: count}))


def spliced(text: str, changes: Iterable[Replacement]) -> tuple[str, int, int]:
    """Returns the changed text, its count of edits, and its count of changed lines."""
    pieces: list[str] = []
    copied = lines = 0
    for start, end, new, _ in changes:
        between = text[copied:start]
        lines += not pieces or "\n" in between or "\r" in between
        pieces += between, new
        copied = end
    pieces.append(text[copied:])
    return "".join(pieces), len(pieces) // 2, lines


def covered(text: str, entries: Sequence[str]) -> bytearray:
    """For each character, whether it lies in an entry that stands as a whole word."""
    from textnorm.core.words import is_whole_word  # importing regex would slow every start

    covered = bytearray(len(text))
    for entry in entries:
        start = text.find(entry)
        while start >= 0:
            end = start + len(entry)
            if is_whole_word(text, start, end):
                covered[start:end] = b"\1" * len(entry)
            start = text.find(entry, start + 1)
    return covered


def neighbours(text: str, start: int, end: int) -> tuple[str, str]:
    """Returns the characters before and after a span, with "" for white space or an end of the text."""
    return text[start - 1 : start].strip(), text[end : end + 1].strip()
