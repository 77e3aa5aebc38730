"""Trains the memory, the edit transducer and the ranker."""

from collections import Counter, defaultdict
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from textnorm.core.errors import InputError
from textnorm.tasks.learned.folder import FORMAT_VERSION
from textnorm.tasks.learned.memory import PairMemory, Sentence
from textnorm.tasks.learned.proposals import Proposer
from textnorm.tasks.learned.ranked import Ranked
from textnorm.tasks.learned.ranker import Array, Ranker, log_softmax
from textnorm.tasks.learned.stage import PROTECTED
from textnorm.tasks.learned.surroundings import Place, places
from textnorm.tasks.learned.transducer import Transducer, WordList, as_jamo
from textnorm.tasks.learned.words import LONGEST_WORD
from textnorm.training.alignment import Pair, align
from textnorm.training.calibrating import Trial
from textnorm.training.examples import held_out

_PARTS, _FEW_CASES = 5, 20_000
_MOST_STUDIED = 12_000  # tokens of each part


class _Case(NamedTuple):
    """A held-out word. `right` counts each proposal among its `total` answers, and `kept` is the word itself."""

    evidence: Array
    right: Array
    total: int
    kept: int
    is_unseen: bool

    def changes(self, ranker: Ranker) -> list[Trial]:
        scores = log_softmax(ranker.scores(self.evidence))
        best = int(scores.argmax())
        gained, lost = int(self.right[best]), int(self.right[self.kept]) * (self.kept >= 0)
        outcomes = [1] * gained + [-1] * lost + [0] * (self.total - gained - lost) if best != self.kept else []
        return [Trial(float(np.exp(scores[best])), self.is_unseen, each) for each in outcomes]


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
        answers = WordList(
            dict.fromkeys((word for new in memory.table["target"] for word in new.casefold().split()), 3.0)
        )
        listed = self._listed if self.words else answers
        return Proposer(memory, transducer, listed, in_context=self.in_context, format=FORMAT_VERSION)

    def ranker(self, seed: int, progress: Callable[[str], None]) -> tuple[Ranker, list[Trial]]:
        """It learns from each part's words as a model of the other parts sees them, so it meets unseen words too."""
        cases: list[_Case] = []
        for part in range(_PARTS):
            progress(f"proposing outputs, part {part + 1} of {_PARTS}")
            rest, held = held_out(self.sentences, part, _PARTS)
            propose = self.proposer(rest)
            for place, answers in self._answers(held, propose.memory).items():
                outputs, evidence = propose(place)
                right = np.array([answers[output] for output in outputs], np.float32)
                kept = outputs.index(place.word) if place.word in outputs else -1
                is_unseen = place.word.lower() not in propose.memory.known
                cases.append(_Case(evidence, right, answers.total(), kept, is_unseen))
        if sum(each.right.any() for each in cases) < _PARTS:
            raise InputError("there are too few words to learn edits from. Give more, or use --method memory.")
        progress("fitting the ranker")
        ranker, halves = _fitted(cases, seed), (cases[: len(cases) // 2], cases[len(cases) // 2 :])
        judged = [(ranker, cases)]
        # A ranker can learn a few sentences by heart, and would then seem surer than it is.
        if self.in_context and len(cases) < _FEW_CASES and all(any(each.right.any() for each in own) for own in halves):
            judged = [(_fitted(one, seed, members=1), other) for one, other in (halves, halves[::-1])]
        return ranker, [change for judge, own in judged for case in own for change in case.changes(judge)]

    def _answers(self, sentences: Sequence[Sentence], memory: PairMemory) -> dict[Place, Counter[str]]:
        answers: dict[Place, Counter[str]] = defaultdict(Counter)
        for sentence in sentences[:: sum(map(len, sentences)) // _MOST_STUDIED + 1]:
            found = places([source for source, _ in sentence], memory, in_context=self.in_context)
            for place, (source, target) in zip(found, sentence, strict=True):
                if _is_word(source):
                    answers[place][target] += 1
        return answers

    def model(self, seed: int, progress: Callable[[str], None]) -> tuple[Ranked, list[Trial]]:
        """Returns the model, and the changes that its ranker made to held-out words."""
        progress("aligning letters")
        ranker, trials = self.ranker(seed, progress)
        return Ranked(self.proposer(self.sentences), ranker), trials


def _fitted(cases: Sequence[_Case], seed: int, **settings: int) -> Ranker:
    solved = [each for each in cases if each.right.any()]
    return Ranker.fit([each.evidence for each in solved], [each.right for each in solved], seed, **settings)


def _lower_pairs(sentences: Sequence[Sentence]) -> dict[Pair, None]:
    pairs = {(source.lower(), target.lower()): None for sentence in sentences for source, target in sentence}
    return {(as_jamo(source), as_jamo(target)): None for source, target in pairs}


def _is_word(source: str) -> bool:
    return len(source) <= LONGEST_WORD and (
        source.isalpha() or (any(map(str.isalpha, source)) and not PROTECTED.search(source))
    )
