"""The methods wfst and hybrid: a ranker chooses among the proposals for each word."""

from collections.abc import Callable, Sequence
from functools import lru_cache

import numpy as np
import polars as pl

from textnorm.tasks.learned.folder import Folder
from textnorm.tasks.learned.memory import PairMemory
from textnorm.tasks.learned.proposals import Proposer
from textnorm.tasks.learned.ranker import Array, Ranker, log_softmax
from textnorm.tasks.learned.transducer import Transducer, WordList
from textnorm.tasks.learned.words import Word, WordModel

# Takes words and outputs for each, and gives each word's own best output and the cost of them all.
Opinion = Callable[[list[str], list[list[str]]], list[dict[str, float]]]
_MOST_CACHED = 100_000
_RIVALS = 5


class Ranked(WordModel):
    def __init__(self, proposer: Proposer, ranker: Ranker) -> None:
        self._proposer, self._ranker = proposer, ranker
        self.learns_case, self.known = proposer.memory.learns_case, proposer.memory.known
        self._weighed = lru_cache(_MOST_CACHED)(self._weigh)

    @classmethod
    def load(cls, folder: Folder) -> "Ranked":
        memory = PairMemory(folder.table("memory"), learns_case=folder.about["learns_case"])
        vocabulary = WordList(dict(folder.table("words").rows()))
        proposer = Proposer(memory, Transducer.load(folder), vocabulary, in_context=folder.about["in_context"])
        return cls(proposer, Ranker.from_table(folder.table("ranker")))

    def tables(self) -> dict[str, pl.DataFrame]:
        proposer = self._proposer
        own = {"memory": proposer.memory.table, "words": proposer.vocabulary.table(), "ranker": self._ranker.table()}
        return own | proposer.transducer.tables()

    def _weigh(self, before: str, word: str, after: str) -> tuple[list[str], Array]:
        """The likeliest outputs, the best first, and their log probabilities."""
        outputs, evidence = self._proposer(before, word, after)
        scores = log_softmax(self._ranker.scores(evidence))
        best = np.argsort(-scores, kind="stable")[:_RIVALS]
        return [outputs[index] for index in best], scores[best]

    def weighed(self, words: Sequence[Word]) -> list[tuple[list[str], Array]]:
        around = ["", *(word.text if self._proposer.in_context else "" for word in words), ""]
        return [
            self._weighed(around[n], word.text, around[n + 2])
            if word.is_open
            else ([word.text], np.zeros(1, np.float32))
            for n, word in enumerate(words)
        ]

    def rule(self, word: str) -> str:
        return "memory" if word.lower() in self.known else "transducer"

    def outputs(self, sentences: Sequence[Sequence[Word]]) -> tuple[list[list[tuple[str, str]]], int]:
        return [
            [(best[0], self.rule(word.text)) for word, (best, _) in zip(words, self.weighed(words), strict=True)]
            for words in sentences
        ], 0


class Hybrid(WordModel):
    """A network has its say on unseen words. One changes only if the best output is likelier than `threshold`."""

    def __init__(self, ranked: Ranked, opinion: Opinion, weight: float, threshold: float, gpus: float) -> None:
        self._ranked, self._opinion, self._weight, self._threshold, self.gpus = ranked, opinion, weight, threshold, gpus
        self.learns_case, self.known = ranked.learns_case, ranked.known

    def outputs(self, sentences: Sequence[Sequence[Word]]) -> tuple[list[list[tuple[str, str]]], int]:
        weighed = list(map(self._ranked.weighed, sentences))
        unseen = {
            (word.text, *best): None
            for words, found in zip(sentences, weighed, strict=True)
            for word, (best, _) in zip(words, found, strict=True)
            if word.is_open and word.text.lower() not in self.known
        }
        opinions = dict(
            zip(unseen, self._opinion([key[0] for key in unseen], [list(key[1:]) for key in unseen]), strict=True)
        )

        def chosen(word: Word, best: list[str], scores: Array) -> tuple[str, str]:
            if (costs := opinions.get((word.text, *best))) is None:
                return best[0], "memory"
            own = dict(zip(best, scores, strict=True))
            joint = log_softmax(
                np.array([own.get(new, scores[-1] - 1) - self._weight * cost for new, cost in costs.items()])
            )
            return list(costs)[joint.argmax()] if np.exp(joint.max()) >= self._threshold else word.text, "hybrid"

        return [
            [chosen(word, *each) for word, each in zip(words, found, strict=True)]
            for words, found in zip(sentences, weighed, strict=True)
        ], 0
