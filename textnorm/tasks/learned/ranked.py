"""The methods wfst and hybrid: a ranker chooses among the proposals for each word."""

from collections.abc import Callable, Sequence
from functools import lru_cache
from math import exp
from typing import TYPE_CHECKING, NamedTuple

import numpy as np
import polars as pl

from textnorm.tasks.learned.folder import Folder
from textnorm.tasks.learned.memory import PairMemory
from textnorm.tasks.learned.proposals import Proposer
from textnorm.tasks.learned.ranker import Array, Ranker, log_softmax
from textnorm.tasks.learned.surroundings import Place, places
from textnorm.tasks.learned.transducer import Transducer, WordList
from textnorm.tasks.learned.words import Guess, Word, WordModel

if TYPE_CHECKING:
    from textnorm.tasks.learned.masked import MaskedModel

# Takes words and outputs for each, and gives each word's own best output and the cost of them all.
Opinion = Callable[[list[str], list[list[str]]], list[dict[str, float]]]
_MOST_CACHED = 100_000
_RIVALS = 5
_CLOSE, _REACH = 3.0, 10  # a rival that a chooser weighs, in log odds; and the words that it sees on each side
_CHOOSER_WEIGHT, _PIECE_BONUS = 0.3, 0.9


class Weighed(NamedTuple):
    """The likeliest outputs for a word, and their log probabilities."""

    outputs: list[str]
    scores: Array


class Ranked(WordModel):
    chooser: "MaskedModel | None" = None  # it has its say where the ranker is unsure

    def __init__(self, proposer: Proposer, ranker: Ranker) -> None:
        self._proposer, self._ranker = proposer, ranker
        self.learns_case, self.known = proposer.memory.learns_case, proposer.memory.known
        self.listed = proposer.vocabulary.scores
        self._weighed = lru_cache(_MOST_CACHED)(self._weigh)

    @classmethod
    def load(cls, folder: Folder) -> "Ranked":
        memory = PairMemory(folder.table("memory"), learns_case=folder.about["learns_case"])
        vocabulary = WordList(dict(folder.table("words").rows()), by_jamo=folder.about["format"] > 1)
        settings = {key: folder.about[key] for key in ("in_context", "format")}
        proposer = Proposer(memory, Transducer.load(folder), vocabulary, **settings)
        return cls(proposer, Ranker.from_table(folder.table("ranker")))

    def tables(self) -> dict[str, pl.DataFrame]:
        proposer = self._proposer
        own = {"memory": proposer.memory.table, "words": proposer.vocabulary.table(), "ranker": self._ranker.table()}
        return own | proposer.transducer.tables()

    def _weigh(self, place: Place) -> Weighed:
        outputs, evidence = self._proposer(place)
        scores = log_softmax(self._ranker.scores(evidence))
        best = np.argsort(-scores, kind="stable")[:_RIVALS]
        return Weighed([outputs[index] for index in best], scores[best])

    def best(self, word: str) -> str:
        return self._weighed(Place("", word, "")).outputs[0]

    def weighed(self, sentences: Sequence[Sequence[Word]]) -> list[list[Weighed]]:
        def of(words: Sequence[Word]) -> list[Weighed]:
            found = places([word.text for word in words], self._proposer.memory, in_context=self._proposer.in_context)
            return [
                self._weighed(place) if word.is_open else Weighed([word.text], np.zeros(1, np.float32))
                for word, place in zip(words, found, strict=True)
            ]

        return list(map(of, sentences))

    def rule(self, word: str) -> str:
        return "memory" if word.lower() in self.known else "transducer"

    def outputs(self, sentences: Sequence[Sequence[Word]]) -> tuple[list[list[Guess]], int]:
        def guess(word: str, found: Weighed) -> Guess:
            best = found.scores.argmax()
            return Guess(found.outputs[best], self.rule(word), exp(found.scores[best]), word.lower() not in self.known)

        weighed = self.weighed(sentences)
        if self.chooser:
            _reweigh(weighed, self.chooser)
        return [
            [guess(word.text, each) for word, each in zip(words, found, strict=True)]
            for words, found in zip(sentences, weighed, strict=True)
        ], 0


def _reweigh(sentences: list[list[Weighed]], chooser: "MaskedModel") -> None:
    """Shares out the probability of each word's close rivals anew, by how they fit among the best other words."""
    from textnorm.tasks.learned.masked import Gap

    asked, gaps = [], []
    for found in sentences:
        best = [each.outputs[each.scores.argmax()] for each in found]
        for index, (outputs, scores) in enumerate(found):
            close = [n for n, score in enumerate(scores) if score > scores.max() - _CLOSE and outputs[n]]
            if len(close) > 1:
                asked.append((found, index, close))
                before, after = best[max(index - _REACH, 0) : index], best[index + 1 : index + 1 + _REACH]
                gaps.append(Gap(" ".join([*before, ""]), [outputs[n] for n in close], " ".join(["", *after])))
    for (found, index, close), costs in zip(asked, chooser.costs(gaps), strict=True):
        scores = found[index].scores.copy()
        fits = np.array([_PIECE_BONUS * pieces - _CHOOSER_WEIGHT * cost for cost, pieces in costs], np.float32)
        scores[close] = np.logaddexp.reduce(scores[close]) + log_softmax(scores[close] + fits)
        found[index] = found[index]._replace(scores=scores)


class Hybrid(Ranked):
    """A network has its say on words that training showed under `fewest` times."""

    averages = True  # the two log probabilities. Format 1 adds them, and its threshold was tuned on that scale.

    def __init__(self, ranked: Ranked, opinion: Opinion, weight: float, fewest: int, gpus: float) -> None:
        super().__init__(ranked._proposer, ranked._ranker)  # noqa: SLF001
        self._opinion, self._weight, self._fewest, self.gpus = opinion, weight, fewest, gpus

    def _is_rare(self, word: str) -> bool:
        answers = self._proposer.memory.folded.get(word.lower())
        return answers is None or answers.total() < self._fewest

    def rule(self, word: str) -> str:
        return "hybrid" if self._is_rare(word) else "memory"

    def weighed(self, sentences: Sequence[Sequence[Word]]) -> list[list[Weighed]]:
        weighed = super().weighed(sentences)
        asked = [
            (found, index, (word.text, *found[index].outputs))
            for words, found in zip(sentences, weighed, strict=True)
            for index, word in enumerate(words)
            if word.is_open and self._is_rare(word.text)
        ]
        keys = list(dict.fromkeys(key for _, _, key in asked))
        opinions = dict(
            zip(keys, self._opinion([key[0] for key in keys], [list(key[1:]) for key in keys]), strict=True)
        )
        for found, index, key in asked:
            own, lowest = dict(zip(*found[index], strict=True)), found[index].scores[-1] - 1
            joint = np.array([own.get(new, lowest) - self._weight * cost for new, cost in opinions[key].items()])
            found[index] = Weighed(list(opinions[key]), log_softmax(joint / (1 + self._weight * self.averages)))
        return weighed
