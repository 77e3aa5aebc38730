"""Trains the model of capitals on any cased text."""

import random
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import chain

import numpy as np
from numpy.typing import NDArray

from textnorm.core.errors import InputError
from textnorm.io.lines import read_lines
from textnorm.tasks.learned.capitals import NEIGHBOURS, Capitals, Hashes, Token, features, starts_line, tokens
from textnorm.tasks.learned.ranker import Array
from textnorm.tasks.text import casing
from textnorm.training.calibrating import Trial, calibration_of
from textnorm.training.examples import read_words
from textnorm.training.job import Job, Trained

_MOST_WORDS, _LEAST_CAPITALS, _MOST_WEIGHTS = 3_000_000, 20, 1 << 19
_BATCH, _EPOCHS, _LEAST_STEPS, _RATE = 1500, 2, 200, 0.16
_COMMON = 30  # a word that occurs more often than this counts for less, since the rare ones are the hard ones
_UNPUNCTUATED, _FORGOTTEN = 0.2, 0.25
_HELD_PARTS, _SMALLEST_WEIGHT = 20, 0.09
_CONFIDENCE = 0.25
_Batch = tuple[Hashes, NDArray[np.int64], Array]


def train(job: Job) -> Trained:
    rng = random.Random(job.seed)
    lines = _sample(job, rng)
    inside = sum(word.text != word.text.lower() for line in lines for word in line[1:])
    if inside < _LEAST_CAPITALS:
        raise InputError(
            f"{job.corpus} has only {inside} capitals inside its lines. Give more text, with its capitals."
        )
    held, lines = lines[: len(lines) // _HELD_PARTS], lines[len(lines) // _HELD_PARTS :]
    lines = [_unpunctuated(line) if rng.random() < _UNPUNCTUATED else line for line in lines]
    # A listed word stands alone, as if inside a sentence.
    lines += [[Token(0, word, "^0", "")] for word in read_words(job.wordlists) if word.isalpha()]
    rng.shuffle(lines)
    counts = Counter(word.text.lower() for line in lines for word in line)
    job.progress(f"learning from {counts.total():,} words")
    model = Capitals(np.zeros((min(16 * len(counts), _MOST_WEIGHTS) + 1 + NEIGHBOURS, 2), np.float32))
    _fit(model, list(_batches(lines, counts)), np.random.default_rng(job.seed))
    model.weights[np.abs(model.weights) < _SMALLEST_WEIGHT] = 0
    changes = []
    for given, cases, weights in _batches(held, Counter()):
        chances = model.chances(given)[0]
        best = chances[:, 1:].argmax(1) + 1
        rows = zip(chances[np.arange(len(best)), best].tolist(), best == cases, weights, strict=True)
        changes += [
            Trial(chance, False, int(is_right)) for chance, is_right, weight in rows if weight and chance > 0.05
        ]
    about = {"method": "capitals", "calibration": list(calibration_of(changes)), "confidence": _CONFIDENCE}
    return Trained(about, {"weights": model.table()})


def _sample(job: Job, rng: random.Random) -> list[list[Token]]:
    """Returns lines in random order, up to a count of words. Headings in capitals would teach nothing."""
    kept: list[tuple[float, str]] = []
    share, size = 1.0, 0
    for line in filter(str.strip, read_lines(job.corpus, job.reading["encoding"])):
        if (draw := rng.random()) < share and 2 * sum(map(str.isupper, line)) < sum(map(str.isalpha, line)):
            kept.append((draw, line))
            if (size := size + line.count(" ") + 1) > _MOST_WORDS:
                share *= 0.8
                kept = [each for each in kept if each[0] < share]
                size = sum(each.count(" ") + 1 for _, each in kept)
    return [words for _, line in sorted(kept) if (words := tokens(line))]


def _unpunctuated(line: list[Token]) -> list[Token]:
    """As a recognizer might write it. A full stop stays, since nothing else could explain the capital after it."""
    gaps = [word.before if set(word.before) & set("^.!?0") else " " for word in line]
    return [word._replace(before=a, after=b[:2]) for word, a, b in zip(line, gaps, [*gaps[1:], "$"], strict=True)]


def _batches(lines: Sequence[list[Token]], counts: Counter[str]) -> Iterator[_Batch]:
    """Yields features, cases and weights. The first word of a line has no weight, as it always has a capital."""
    words: list[Token] = []
    for line in chain(lines, [[]]):
        words += line
        if words and (len(words) >= _BATCH or not line):
            cases = np.array([casing.pattern(word.text) for word in words])
            weights = np.array([max(counts[word.text.lower()] / _COMMON, 1) ** -0.3 for word in words], np.float32)
            weights *= [not starts_line(word) for word in words]
            yield features(words), np.where(cases == casing.MIXED, casing.TITLE, cases), weights
            words = []


def _fit(model: Capitals, batches: Sequence[_Batch], rng: np.random.Generator) -> None:
    """Adagrad. Some words lose half of their pieces, so that the rest learn to tell a name that they never saw."""
    squares = np.full_like(model.weights, 0.3)
    for step in range(max(_EPOCHS * len(batches), _LEAST_STEPS)):
        given, cases, weights = batches[step % len(batches)]
        forgotten = rng.random(len(cases)) < _FORGOTTEN
        given = given._replace(own=np.where(forgotten[:, None] & (rng.random(given.own.shape) < 0.5), 0, given.own))
        chances, inputs = model.chances(given)
        errors = (chances - np.eye(3, dtype=np.float32)[cases])[:, 1:] * weights[:, None]
        telling = np.abs(errors).max(1) > 0.002
        hashes = np.hstack([given.own, given.around])[telling] % model.size
        rows, places = np.unique(hashes, return_inverse=True)
        sums = [np.bincount(places.ravel(), np.repeat(each, hashes.shape[1])) for each in errors[telling].T]
        gradients = np.vstack([np.stack(sums, 1), inputs.T @ errors])
        rows = np.concatenate([rows, np.arange(model.size, model.size + NEIGHBOURS)])
        squares[rows] += gradients**2
        rates = np.where(rows < model.size, _RATE, 3 * _RATE)[:, None]
        model.weights[rows] -= rates * gradients / np.sqrt(squares[rows])
        model.weights[0] = 0
