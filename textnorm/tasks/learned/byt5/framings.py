"""How text is put to a network: a word, a word in its context, a sentence, or a grammar's span."""

from collections.abc import Callable, Container, Sequence
from math import exp, inf

from textnorm.core.edits import Candidates
from textnorm.tasks.learned.byt5.coding import Bytes, Ids
from textnorm.tasks.learned.byt5.network import Network, Outputs
from textnorm.tasks.learned.readings import best_reading, plain_reading
from textnorm.tasks.learned.stage import Model, chunks, differences
from textnorm.tasks.learned.words import Guess, Word, WordModel
from textnorm.tasks.text.casing import titled
from textnorm.tasks.text.confidence import Change

_RULE = "byt5"
_SURE_OF_WORD, _RIVALS = 0.1, 5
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


class _Framing(Model):
    def __init__(self, network: Network, length: int) -> None:
        self.network, self._length, self.gpus = network, length, float(network.device.type == "cuda")


class Words(_Framing, WordModel):
    """`length` is the bytes of context, if any.

    With a `bonus`, an unsure output that is not `listed` gets a second look, in which a listed one gains that much.
    """

    def __init__(
        self, network: Network, length: int, *, learns_case: bool, listed: Container[str] = (), bonus: float = 0
    ) -> None:
        super().__init__(network, length)
        self.learns_case, self.listed, self._bonus = learns_case, listed, bonus

    def outputs(self, sentences: Sequence[Sequence[Word]]) -> tuple[list[list[Guess]], int]:
        keys = list(map(self._keys, sentences))
        skipped = () if self.learns_case else self.good
        asked = {
            key: word.text
            for words, own in zip(sentences, keys, strict=True)
            for word, key in zip(words, own, strict=True)
            if word.is_open and word.text not in skipped
        }
        sources = [key if isinstance(key, tuple) else self.network.coding.encode(key) for key in asked]
        found: dict[str | Ids, Guess | None] = {}
        for key, guess in zip(asked, self._guesses(sources, list(asked.values())), strict=True):
            # Only a word that is seen beside its neighbour can be merged into it.
            has_left = isinstance(key, tuple) and key[0] not in self.network.coding.sentinels
            found[key] = guess if guess and (guess.text or has_left) else None
        unusable = {key for key, guess in found.items() if guess is None}
        return [
            [found.get(key) or Guess(word.text, _RULE, 1) for word, key in zip(words, own, strict=True)]
            for words, own in zip(sentences, keys, strict=True)
        ], sum(key in unusable for own in keys for key in own) if unusable else 0

    def _keys(self, words: Sequence[Word]) -> Sequence[str | Ids]:
        """Without context, a word is its own key, and so is encoded once."""
        texts = [word.text for word in words]
        return (
            [word_ids(self.network.coding, texts, n, self._length) for n in range(len(texts))]
            if self._length
            else texts
        )

    def _guesses(self, sources: Sequence[Ids], words: Sequence[str]) -> list[Guess | None]:
        limits = [_longest(word) for word in words]
        found = self.network.generate(sources, limits)
        if self._bonus:
            unsure = [
                index
                for index, own in enumerate(found)
                if all(cost > _SURE_OF_WORD and not self._is_listed(new) for new, cost in own.items())
            ]
            again = self.network.generate([sources[n] for n in unsure], [limits[n] for n in unsure], _RIVALS)
            for index, rivals in zip(unsure, again, strict=True):
                found[index] = found[index] | rivals
        return [self._best(own) if own else None for own in found]

    def _is_listed(self, text: str) -> bool:
        return text.casefold() in self.listed

    def _best(self, outputs: Outputs) -> Guess:
        new = min(outputs, key=lambda each: outputs[each] - self._bonus * self._is_listed(each))
        return Guess(new, _RULE, exp(-outputs[new]), not self._is_listed(new))

    def opinion(self, words: list[str], rivals: list[list[str]]) -> list[dict[str, float]]:
        sources = list(map(self.network.coding.encode, words))
        own = self.network.generate(sources, list(map(_longest, words)))
        outputs = [
            list(dict.fromkeys([*others, *filter(None, best)])) for others, best in zip(rivals, own, strict=True)
        ]
        return [
            dict(zip(*pair, strict=True)) for pair in zip(outputs, self.network.costs(sources, outputs), strict=True)
        ]


class Sentences(_Framing):
    """`length` is the most bytes in one input."""

    def replacements(self, lines: Sequence[str]) -> tuple[list[list[Change]], int]:
        pieces = [(number, *chunk) for number, line in enumerate(lines) for chunk in chunks(line, self._length)]
        sources = [self.network.coding.encode(piece) for _, _, piece in pieces]
        outputs = self.network.generate(sources, [_longest(piece) for _, _, piece in pieces])
        found: list[list[Change]] = [[] for _ in lines]
        fallbacks = 0
        for (number, start, piece), own in zip(pieces, outputs, strict=True):
            new = next(iter(own), None)
            if new is None or 2 * len(new) < len(piece) - 8:
                fallbacks += 1
            else:
                changes = list(differences(piece, new, _RULE, start))
                # The network prices the sentence as a whole, so its changes share the doubt.
                found[number] += [(*each, exp(-own[new] / len(changes))) for each in changes]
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

    def replacements(self, lines: Sequence[str]) -> tuple[list[list[Change]], int]:
        spans = [(number, span) for number, line in enumerate(lines) for span in self._candidates(line)]
        chosen = [(span.readings[0].replacement, span.readings[0].rule, 1.0) for _, span in spans]
        asked = [index for index, (_, span) in enumerate(spans) if self._doubt is None or len(span.readings) > 1]
        sources = [
            span_ids(self.network.coding, lines[n], span.start, span.end, self._length)
            for n, span in (spans[index] for index in asked)
        ]
        fallbacks = 0
        if self._doubt is None:
            limits = [_longest(span.original, _GROWTH_OF_NUMBERS) for _, span in spans]
            for index, outputs in enumerate(self.network.generate(sources, limits)):
                new, cost = next(iter(outputs.items()), ("", 0))
                fallbacks += not new
                said = _spaced_like(chosen[index][0], new) if new else spans[index][1].original
                chosen[index] = said, _RULE, exp(-cost)
        else:
            readings = [spans[index][1].readings for index in asked]
            costs = self.network.costs(sources, [[plain_reading(each.replacement) for each in own] for own in readings])
            for index, own, weights in zip(asked, readings, costs, strict=True):
                sure = [weight if not rank or weight < _SURE else inf for rank, weight in enumerate(weights)]
                best, chance = best_reading(own, sure, self._doubt, self._doubt)
                chosen[index] = best.replacement, best.rule, chance
        found: list[list[Change]] = [[] for _ in lines]
        for (number, span), choice in zip(spans, chosen, strict=True):
            found[number].append((span.start, span.end, *choice))
        return found, fallbacks


def _longest(text: str, growth: int = 2) -> int:
    """Returns the count of tokens past which an output has run away."""
    return growth * len(text.encode("utf-8", "replace")) + 32


def _spaced_like(reading: str, new: str) -> str:
    return " " * reading.startswith(" ") + (titled(new) if reading[:1].isupper() else new) + " " * reading.endswith(" ")
