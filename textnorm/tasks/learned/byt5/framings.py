"""How text is put to a network: a word, a word in its context, a sentence, or a grammar's span."""

from collections.abc import Callable, Sequence

from textnorm.core.edits import Candidates
from textnorm.tasks.learned.byt5.coding import Bytes, Ids
from textnorm.tasks.learned.byt5.network import Network
from textnorm.tasks.learned.stage import Model, chunks, differences
from textnorm.tasks.learned.words import Word, WordModel
from textnorm.tasks.text.casing import titled
from textnorm.tasks.text.step import Replacement

_RULE = "byt5"
_UNSUPPORTED = 100_000  # the cost of a reading whose context does not hold
_SURE = 0.3  # a negative log probability. A model that finds every reading unlikely has no say.
_GROWTH_OF_NUMBERS = 12


def word_ids(coding: Bytes, words: Sequence[str], index: int, context: int) -> Ids:
    """With `context`, the word is marked among its neighbours, as many as fit in so many bytes."""
    if not context:
        return coding.encode(words[index])
    first, last, room = index, index + 1, context - len(coding.encode(words[index]))
    while first or last < len(words):
        goes_left = first and (last == len(words) or index - first < last - index)
        room -= len(coding.encode(words[first - 1 if goes_left else last])) + 1
        if room < 0:
            break
        first, last = (first - 1, last) if goes_left else (first, last + 1)
    return coding.marked(" ".join(words[first:index]), words[index], " ".join(words[index + 1 : last]))


def span_ids(coding: Bytes, line: str, start: int, end: int, context: int) -> Ids:
    return coding.marked(line[max(start - context, 0) : start], line[start:end], line[end : end + context])


def plain_reading(reading: str) -> str:
    return " ".join("".join(each if each.isalpha() else " " for each in reading.lower().replace("'", "")).split())


class _Framing(Model):
    def __init__(self, network: Network, length: int) -> None:
        self.network, self._length, self.gpus = network, length, float(network.device.type == "cuda")


class Words(_Framing, WordModel):
    """`length` is the bytes of context, if any."""

    def __init__(self, network: Network, length: int, *, learns_case: bool) -> None:
        super().__init__(network, length)
        self.learns_case = learns_case

    def outputs(self, sentences: Sequence[Sequence[Word]]) -> tuple[list[list[tuple[str, str]]], int]:
        coding, texts = self.network.coding, [[word.text for word in words] for words in sentences]
        places = [
            (own, n)
            for words, own in zip(sentences, texts, strict=True)
            for n, word in enumerate(words)
            if word.is_open
        ]
        drafts = {text: coding.encode(text) for text in {own[n] for own, n in places}}
        sources = [word_ids(coding, own, n, self._length) if self._length else drafts[own[n]] for own, n in places]
        outputs = self.network.generate(sources, [drafts[own[n]] for own, n in places])
        fallbacks = 0
        for (own, n), new in zip(places, outputs, strict=True):
            # Only a word that is seen beside its neighbour can be merged into it.
            is_usable = new is not None and bool(new or (self._length and n))
            own[n], fallbacks = str(new) if is_usable else own[n], fallbacks + (not is_usable)
        return [[(text, _RULE) for text in own] for own in texts], fallbacks

    def opinion(self, words: list[str], rivals: list[list[str]]) -> list[dict[str, float]]:
        sources = list(map(self.network.coding.encode, words))
        own = self.network.generate(sources, sources)
        outputs = [
            list(dict.fromkeys([*others, best] if best else others)) for others, best in zip(rivals, own, strict=True)
        ]
        return [
            dict(zip(*pair, strict=True)) for pair in zip(outputs, self.network.costs(sources, outputs), strict=True)
        ]


class Sentences(_Framing):
    """`length` is the most bytes in one input."""

    def replacements(self, lines: Sequence[str]) -> tuple[list[list[Replacement]], int]:
        pieces = [(number, *chunk) for number, line in enumerate(lines) for chunk in chunks(line, self._length)]
        sources = [self.network.coding.encode(piece) for _, _, piece in pieces]
        found: list[list[Replacement]] = [[] for _ in lines]
        fallbacks = 0
        for (number, start, piece), new in zip(pieces, self.network.generate(sources, sources), strict=True):
            if new is None or 2 * len(new) < len(piece) - 8:
                fallbacks += 1
            else:
                found[number] += differences(piece, new, _RULE, start)
        return found, fallbacks


class Spans(_Framing):
    """Reads the spans that a grammar finds, with `length` characters on each side.

    It chooses among the grammar's readings, and departs from the first only for a gain of over `doubt` in log
    probability. With no `doubt` it writes freely, and so can change a number.
    """

    def __init__(
        self, network: Network, length: int, candidates: Callable[[str], list[Candidates]], doubt: float | None
    ) -> None:
        super().__init__(network, length)
        self._candidates, self._doubt = candidates, doubt

    def replacements(self, lines: Sequence[str]) -> tuple[list[list[Replacement]], int]:
        spans = [(number, span) for number, line in enumerate(lines) for span in self._candidates(line)]
        chosen = {index: (span.readings[0].replacement, span.readings[0].rule) for index, (_, span) in enumerate(spans)}
        asked = [index for index, (_, span) in enumerate(spans) if self._doubt is None or len(span.readings) > 1]
        sources = [
            span_ids(self.network.coding, lines[n], span.start, span.end, self._length)
            for n, span in (spans[index] for index in asked)
        ]
        fallbacks = 0
        if self._doubt is None:
            drafts = [self.network.coding.encode(span.original) for _, span in spans]
            for index, new in enumerate(self.network.generate(sources, drafts, _GROWTH_OF_NUMBERS)):
                fallbacks += not new
                chosen[index] = _spaced_like(chosen[index][0], new) if new else spans[index][1].original, _RULE
        else:
            readings = [spans[index][1].readings for index in asked]
            costs = self.network.costs(sources, [[plain_reading(each.replacement) for each in own] for own in readings])
            for index, own, weights in zip(asked, readings, costs, strict=True):
                doubts = [self._doubt * ((rank > 0) + (each.cost >= _UNSUPPORTED)) for rank, each in enumerate(own)]
                sure = (rank for rank, weight in enumerate(weights) if not rank or weight < _SURE)
                best = own[min(sure, key=lambda rank: weights[rank] + doubts[rank])]
                chosen[index] = best.replacement, best.rule
        found: list[list[Replacement]] = [[] for _ in lines]
        for index, (number, span) in enumerate(spans):
            found[number].append((span.start, span.end, *chosen[index]))
        return found, fallbacks


def _spaced_like(reading: str, new: str) -> str:
    return " " * reading.startswith(" ") + (titled(new) if reading[:1].isupper() else new) + " " * reading.endswith(" ")
