"""The outputs that a word might have, each with the evidence for it."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from functools import lru_cache
from math import log1p
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from rapidfuzz.distance import Levenshtein

from textnorm.tasks.learned._beam import Prefixes
from textnorm.tasks.learned.memory import PairMemory
from textnorm.tasks.learned.surroundings import Place, Surroundings
from textnorm.tasks.learned.transducer import Transducer, WordList, bare
from textnorm.tasks.learned.typing_errors import RUN, TypingErrors
from textnorm.tasks.text import casing

_NOTHING: Counter[str] = Counter()
_WORST = 20.0  # costs further than this above the best are alike
_MOST_CACHED = 50_000
_MOST_REMEMBERED = 6
_LEAST_MERGED = 2.0  # a Zipf score


class Proposals(NamedTuple):
    outputs: list[str]
    evidence: NDArray[np.float32]  # a row for each


class Proposer:
    """The order of the evidence is a part of the stored format: a model's weights depend on it.

    Format 1 lacks the typing errors and the surroundings.
    """

    def __init__(
        self, memory: PairMemory, transducer: Transducer, vocabulary: WordList, *, in_context: bool, format: int
    ) -> None:
        self._errors = TypingErrors(memory, vocabulary) if format > 1 and memory.learns_case else None
        self._surroundings = Surroundings(memory) if format > 1 and in_context else None
        self.memory, self.transducer, self.vocabulary, self.in_context = memory, transducer, vocabulary, in_context
        self._targets: Counter[str] = Counter()
        self._casings: dict[str, Counter[str]] = defaultdict(Counter)
        self._beside: Counter[tuple[int, str, str, str | None]] = Counter()
        for before, source, after, target, count in memory.table.rows():
            self._targets[target.casefold()] += count
            if before:
                self._casings[target.lower()][target] += count
            for side, neighbour in enumerate((before, after)) if in_context else ():
                for old, new in (source.lower(), target.lower()), (source.lower(), None), ("", target.lower()):
                    self._beside[side, neighbour, old, new] += count
        self._listed = Prefixes(map(vocabulary.spelled, [*vocabulary.scores, *self._targets]))
        self._of_word = lru_cache(_MOST_CACHED)(self._without_context)

    def __call__(self, place: Place) -> Proposals:
        before, word, after, _ = place
        joined = (word + after).lower()
        can_merge = self._surroundings and after.isalpha() and self.vocabulary.scores.get(joined, 0) > _LEAST_MERGED
        outputs, evidence = self._of_word(word, joined if can_merge else "")
        if not self.in_context:
            return Proposals(outputs, evidence)
        source, neighbours, beside = word.lower(), (before.lower(), after.lower()), self._beside
        shared = [not before, before[-1:] in (".", "!", "?"), before[:1] in ("@", "#"), not after, not after.isalpha()]
        shared += [
            casing.pattern(each) == wanted for each in (before, after) for wanted in (casing.TITLE, casing.UPPER)
        ]
        rows = []
        for output in map(str.lower, outputs):
            row: list[float] = [*shared]
            for side, neighbour in enumerate(neighbours):
                count, total = beside[side, neighbour, source, output], beside[side, neighbour, source, None]
                row += (
                    log1p(count),
                    count / (total + 0.5),
                    total > count == 0,
                    log1p(beside[side, neighbour, "", output]),
                )
            rows.append(row)
        more = [self._surroundings.evidence(place, outputs)] if self._surroundings else []
        return Proposals(outputs, np.hstack([evidence, rows, *more], dtype=np.float32))

    def _without_context(self, word: str, merged: str) -> Proposals:
        source = word.lower()
        remembered = self.memory.folded.get(source, _NOTHING)
        costs = self.transducer.proposals(source, self.vocabulary, self._listed)
        simple = set(self._simple_changes(source)) if self.memory.learns_case else set()
        best = min(costs.values(), default=0.0)
        likely = [new for new, cost in costs.items() if cost - best < _WORST][: 3 if remembered.total() > 2 else None]
        errors = self._errors.proposals(source) if self._errors else {}
        usual = (new for new, _ in remembered.most_common(_MOST_REMEMBERED))
        lower = dict.fromkeys([source, *usual, *likely, *sorted(simple), *errors, *filter(None, [merged])])
        ranks = {new: rank for rank, new in enumerate(costs)}
        own = self._as_word(source)
        shared = [*own, bool(remembered), log1p(remembered.total()), log1p(len(source)), best / (len(source) + 1) / 3]
        shared += [source.isalpha(), len(RUN.sub(r"\1", source)) < len(source) - 1]
        outputs, rows = [], []
        for new in lower:
            as_word, distance = self._as_word(new), Levenshtein.distance(*map(self.vocabulary.spelled, (source, new)))
            row = [*shared, *as_word, as_word[0] - own[0], (as_word[-1] - own[-1]) * 2]
            row += [
                new == source,
                log1p(distance),
                distance / len(source),
                np.sign(len(new) - len(source)),
                " " in new,
                not new,
            ]
            row += [bare(new) == bare(source), RUN.sub(r"\1", new) == RUN.sub(r"\1", source), new in simple]
            row += [log1p(remembered[new]), remembered[new] / (remembered.total() + 0.5), new in remembered]
            row += [min(costs.get(new, best + _WORST) - best, _WORST) / 5, log1p(ranks.get(new, 20))]
            row += self._errors.evidence(source, new, errors.get(new, 0)) if self._errors else []
            for cased, evidence in self._cased(word, new) if self.memory.learns_case else [(new, [])]:
                outputs.append(cased)
                rows.append(row + evidence)
        return Proposals(outputs, np.array(rows, np.float32))

    def _as_word(self, text: str) -> list[float]:
        folded = text.casefold()
        zipf = min((self.vocabulary.scores.get(part, 0.0) for part in folded.split()), default=0.0)
        letters = self.vocabulary.letters.cost(self.vocabulary.spelled(folded)) / (len(folded) + 1)
        return [zipf / 2, zipf > 0, log1p(self._targets[folded]), folded in self._targets, letters / 2]

    def _simple_changes(self, source: str) -> Iterator[str]:
        """Listed words that it gives when its runs are shortened, or when it is cut in two."""
        scores = self.vocabulary.scores
        shortened = [RUN.sub(r"\1", source), RUN.sub(r"\1\1", source)]
        shortened += [
            RUN.sub(r"\1", source[: run.start()]) + run[0][:2] + RUN.sub(r"\1", source[run.end() :])
            for run in RUN.finditer(source)
        ]
        yield from (each for each in shortened if each.casefold() in scores and each != source)
        cuts = [(min(scores.get(source[:n], 0), scores.get(source[n:], 0)), n) for n in range(1, len(source) - 1)]
        yield from (f"{source[:n]} {source[n:]}" for zipf, n in sorted(cuts)[-2:] if zipf > 4)

    def _cased(self, word: str, new: str) -> Iterator[tuple[str, list[float]]]:
        exact, casings = self.memory.exact.get(word, _NOTHING), self._casings.get(new, _NOTHING)
        kept = word if new == word.lower() else casing.cased_like(word, new)
        seen = [each for each in (*exact, *casings) if each.lower() == new]
        seen += [new.upper()] if self._errors and 1 < len(new) < 5 and new == word.lower() else []
        for cased in dict.fromkeys([kept, new, casing.titled(new), *seen]):
            patterns = [casing.pattern(each) == wanted for each in (word, cased) for wanted in casing.PATTERNS]
            counts = [
                casings[cased] / (casings.total() + 0.5),
                bool(casings),
                exact[cased] / (exact.total() + 0.5),
                bool(exact),
            ]
            yield cased, [cased == kept, cased == word, *patterns, *counts]
