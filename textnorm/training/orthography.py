"""Trains on clean text and a mapping of letters, where there are no pairs."""

import random
from collections import Counter, defaultdict
from collections.abc import Sequence
from pathlib import Path

import polars as pl

from textnorm.core.errors import InputError
from textnorm.io.lines import read_lines
from textnorm.tasks.learned import NGrams
from textnorm.tasks.learned.channel import ORDER, Channel
from textnorm.tasks.learned.noise import noisy, read_mapping
from textnorm.training.examples import read_words
from textnorm.training.job import Job

_WORDS_IN_A_ROW = 12
_LEVELS = (0, 20, 60, 100, 100)


def clean_lines(path: Path, job: Job) -> list[str]:
    """The text, then the listed words in seeded order, so that the model also learns how they start and end."""
    lines = [" ".join(line.split()) for line in read_lines(path, job.reading["encoding"]) if line.strip()]
    if not lines:
        raise InputError(f"{path} holds no text. Give clean text, or a list of words.")
    words, lines = [line for line in lines if " " not in line], [line for line in lines if " " in line]
    words += read_words(job.wordlists) if path == job.corpus else []
    random.Random(job.seed).shuffle(words)
    return [
        *dict.fromkeys(lines),
        *(" ".join(words[n : n + _WORDS_IN_A_ROW]) for n in range(0, len(words), _WORDS_IN_A_ROW)),
    ]


def noisy_pairs(lines: Sequence[str], job: Job) -> list[tuple[str, str]]:
    rng, mappings = random.Random(job.seed), list(map(read_mapping, job.mappings))
    return [(next(noisy([line], rng.choice(mappings), level, rng)), line) for level in _LEVELS for line in lines]


def channel(job: Job) -> Channel:
    job.progress("counting letters")
    lines, letters = clean_lines(job.corpus, job), NGrams(ORDER)
    for line in lines:
        letters.add(line)
    letters.finish()
    ways: dict[str, Counter[str]] = defaultdict(Counter)
    for mapping in map(read_mapping, job.mappings):
        for meant, typed in mapping.items():
            ways[meant].update(each for each in typed if each != meant)
    # Whatever is typed for another letter may also stand for itself.
    for letter in [each for typed in ways.values() for piece in typed for each in piece]:
        ways.setdefault(letter, Counter())
    text = "\n".join(lines)
    rows = [
        (typed, meant, chance, text.count(meant) / len(text))
        for meant, others in ways.items()
        for typed, chance in [
            (meant, float(not others)),
            *((each, count / others.total()) for each, count in others.items()),
        ]
    ]
    return Channel(pl.DataFrame(rows, ["typed", "meant", "chance", "rate"], orient="row"), letters)
