"""A reference corpus, whatever file it came from."""

import unicodedata
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import Literal, NamedTuple

import regex

_ALL_PUNCTUATION = regex.compile(r"[\p{P}\s]+")
_SENTENCE_BREAK = regex.compile(r"\n|(?<=[.!?]) (?=\p{Lu}|\Z)")
_REACH = 300  # characters shown on each side of a mention

# sentences: each item stands alone. tokens: items form sentences, which a system reads whole.
# words: tokens with no sentences. phrases: the output need only hold the reference. mentions: of a text.
Level = Literal["sentences", "tokens", "words", "phrases", "mentions"]


class Item(NamedTuple):
    """One input with its accepted answers. Items with the same `sentence` belong together."""

    line: int
    sentence: int
    source: str
    references: tuple[str, ...]
    kind: str = ""
    context: str = ""  # the text that a mention comes from
    offset: int = 0  # where it stands in that text

    def neighbourhood(self) -> tuple[str, str]:
        """Returns the rest of a mention's sentence, before and after it. Both are empty if its offset is wrong."""
        if not self.context.startswith(self.source, self.offset):
            return "", ""
        end = self.offset + len(self.source)
        before, after = self.context[max(self.offset - _REACH, 0) : self.offset], self.context[end : end + _REACH]
        return _SENTENCE_BREAK.split(before)[-1], _SENTENCE_BREAK.split(after)[0]


@dataclass(frozen=True)
class Corpus:
    name: str
    format: str
    level: Level
    items: list[Item]
    # Where repeated inputs were merged: each row of the file, as the number of its item
    rows: list[int] | None = None

    def sentences(self) -> Iterator[range]:
        start = 0
        for index in range(1, len(self.items) + 1):
            if index == len(self.items) or self.items[index].sentence != self.items[start].sentence:
                yield range(start, index)
                start = index


def merge_repeats(items: Iterable[Item]) -> tuple[list[Item], list[int]]:
    """A repeated input means several accepted answers."""
    numbers: dict[str, int] = {}
    firsts: list[Item] = []
    answers: list[dict[str, None]] = []
    rows = []
    for item in items:
        rows.append(number := numbers.setdefault(item.source, len(numbers)))
        if number == len(firsts):
            firsts.append(item)
            answers.append({})
        answers[number].update(dict.fromkeys(item.references))
    return [item._replace(references=tuple(found)) for item, found in zip(firsts, answers, strict=True)], rows


def as_bollmann(items: Iterable[Item]) -> Iterator[Item]:
    """The preprocessing behind the scores of Bollmann (2019)."""
    for item in items:
        source, target = (
            unicodedata.normalize("NFC", side.strip()).lower() for side in (item.source, item.references[0])
        )
        if source and target and not _ALL_PUNCTUATION.fullmatch(source) and not _ALL_PUNCTUATION.fullmatch(target):
            if source == target:
                source = target = regex.sub(r"\d", "0", source)
            yield item._replace(source=source.replace(" ", "÷"), references=(target.replace(" ", "÷"),))
