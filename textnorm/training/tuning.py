"""Finds the few settings around a trained network, on the part of the corpus that it did not learn from."""

from collections.abc import Iterator, Sequence
from itertools import product

import polars as pl

from textnorm.api import load
from textnorm.core.edits import Analysis
from textnorm.tasks.learned.byt5.framings import Spans, Words
from textnorm.tasks.learned.byt5.network import Network
from textnorm.tasks.learned.memory import Sentence
from textnorm.tasks.learned.ranked import Hybrid, Ranked
from textnorm.tasks.learned.readings import plain_reading
from textnorm.tasks.learned.words import LONGEST_WORD, Guess, Word, WordModel
from textnorm.training.calibrating import Trial
from textnorm.training.job import Job

_DOUBTS = (8.0, 4.0, 2.0, 1.0, 0.0)
_WEIGHTS, _FEWEST = (0.3, 0.15, 0.5, 0.8, 0.0), (1, 3)
_BONUSES = (0.0, 1.0, 2.0, 3.0, 4.5)
_MOST_WORDS = 15_000


def best_doubt(network: Network, length: int, dev: Sequence[tuple[str, str]], job: Job) -> float:
    sources, targets = zip(*dev, strict=True)
    candidates = load(job.lang, job.task).candidates

    def right(doubt: float) -> int:
        found, _ = Spans(network, length, candidates, doubt).replacements(sources)
        texts = (
            Analysis.from_replacements(old, [(*each[:4], "") for each in own]).text
            for old, own in zip(sources, found, strict=True)
        )
        return sum(plain_reading(text) == plain_reading(target) for text, target in zip(texts, targets, strict=True))

    return max(_DOUBTS, key=right)


def best_blend(ranked: Ranked, network: Network, dev: Sequence[Sentence]) -> tuple[dict[str, float], list[Trial]]:
    words, known = Words(network, 0, learns_case=ranked.learns_case), dict[tuple[str, ...], dict[str, float]]()

    def opinion(sources: list[str], rivals: list[list[str]]) -> list[dict[str, float]]:
        keys = [(source, *own) for source, own in zip(sources, rivals, strict=True)]
        new = [key for key in keys if key not in known]
        known.update(zip(new, words.opinion([key[0] for key in new], [list(key[1:]) for key in new]), strict=True))
        return [known[key] for key in keys]

    blends = list(product(_WEIGHTS, _FEWEST))
    best, trials = _best([Hybrid(ranked, opinion, *blend, 0) for blend in blends], dev)
    return dict(zip(("weight", "fewest"), blends[best], strict=True)), trials


def best_bonus(
    network: Network, length: int, words: pl.DataFrame, dev: Sequence[Sentence], job: Job
) -> tuple[float, list[Trial]]:
    listed, good = frozenset(words["word"]), frozenset(words.filter("stays")["word"])
    models = [Words(network, length, learns_case=job.learns_case, listed=listed, bonus=each) for each in _BONUSES]
    for model in models:
        model.good = good
    best, trials = _best(models, dev)
    return _BONUSES[best], trials


def _best(models: Sequence[WordModel], dev: Sequence[Sentence]) -> tuple[int, list[Trial]]:
    """Returns which model has the most words right, and its changes."""
    results = [list(_guesses(model, dev[:: sum(map(len, dev)) // _MOST_WORDS + 1])) for model in models]
    best = max(range(len(models)), key=lambda index: sum(guess.text == new for _, new, guess in results[index]))
    changes = (each for each in results[best] if each[2].text != each[0])
    return best, [Trial(own.chance, own.is_unseen, (own.text == new) - (old == new)) for old, new, own in changes]


def _guesses(model: WordModel, dev: Sequence[Sentence]) -> Iterator[tuple[str, str, Guess]]:
    words = [[Word(0, old, old[:1].isalpha() and len(old) <= LONGEST_WORD) for old, _ in each] for each in dev]
    for sentence, guesses in zip(dev, model.outputs(words)[0], strict=True):
        yield from ((old, new, guess) for (old, new), guess in zip(sentence, guesses, strict=True))
