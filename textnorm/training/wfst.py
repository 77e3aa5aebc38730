"""Trains the memory, the edit transducer and the ranker."""

from collections import Counter, defaultdict
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from textnorm.core.errors import InputError
from textnorm.tasks.learned.memory import PairMemory, Sentence
from textnorm.tasks.learned.proposals import Proposer
from textnorm.tasks.learned.ranked import Ranked
from textnorm.tasks.learned.ranker import Array, Ranker
from textnorm.tasks.learned.stage import PROTECTED
from textnorm.tasks.learned.transducer import Transducer, WordList
from textnorm.tasks.learned.words import LONGEST_WORD
from textnorm.training.alignment import Pair, align
from textnorm.training.examples import held_out

_PARTS = 5
_MOST_STUDIED = 12_000  # tokens of each part


@dataclass
class Learner:
    sentences: Sequence[Sentence]
    words: Mapping[str, float]
    learns_case: bool
    in_context: bool

    @cached_property
    def alignments(self) -> dict[Pair, list[Pair]]:
        return align(pair for pair in _lower_pairs(self.sentences) if _is_word(pair[0]) and pair[1])

    @cached_property
    def _listed(self) -> WordList:
        return WordList(self.words)

    def proposer(self, sentences: Sequence[Sentence]) -> Proposer:
        pairs = _lower_pairs(sentences)
        transducer = Transducer.of(self.alignments[pair] for pair in pairs if pair in self.alignments)
        memory = PairMemory.of(sentences, learns_case=self.learns_case, in_context=self.in_context)
        # With no list of modern words, the answers stand in for one.
        answers = WordList(dict.fromkeys((word for _, target in pairs for word in target.casefold().split()), 3.0))
        return Proposer(memory, transducer, self._listed if self.words else answers, in_context=self.in_context)

    def ranker(self, seed: int, progress: Callable[[str], None]) -> Ranker:
        """It learns from each part's words as a model of the other parts sees them, so it meets unseen words too."""
        groups: list[Array] = []
        right: list[Array] = []
        for part in range(_PARTS):
            progress(f"proposing outputs, part {part + 1} of {_PARTS}")
            rest, held = held_out(self.sentences, part, _PARTS)
            propose = self.proposer(rest)
            for place, answers in self._answers(held).items():
                outputs, evidence = propose(*place)
                counts = np.array([answers[output] for output in outputs], np.float32)
                if counts.any():
                    groups.append(evidence)
                    right.append(counts)
        if len(groups) < _PARTS:
            raise InputError("there are too few words to learn edits from. Give more, or use --method memory.")
        progress("fitting the ranker")
        return Ranker.fit(groups, right, seed)

    def _answers(self, sentences: Sequence[Sentence]) -> dict[tuple[str, str, str], Counter[str]]:
        answers: dict[tuple[str, str, str], Counter[str]] = defaultdict(Counter)
        for sentence in sentences[:: sum(map(len, sentences)) // _MOST_STUDIED + 1]:
            around = ["", *(source if self.in_context else "" for source, _ in sentence), ""]
            for index, (source, target) in enumerate(sentence):
                if _is_word(source):
                    answers[around[index], source, around[index + 2]][target] += 1
        return answers

    def model(self, seed: int, progress: Callable[[str], None]) -> Ranked:
        progress("aligning letters")
        ranker = self.ranker(seed, progress)
        return Ranked(self.proposer(self.sentences), ranker)


def _lower_pairs(sentences: Sequence[Sentence]) -> dict[Pair, None]:
    return {(source.lower(), target.lower()): None for sentence in sentences for source, target in sentence}


def _is_word(source: str) -> bool:
    return len(source) <= LONGEST_WORD and (
        source.isalpha() or (any(map(str.isalpha, source)) and not PROTECTED.search(source))
    )
