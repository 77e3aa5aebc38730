"""Scores restored capitals against cased text."""

from collections.abc import Sequence
from typing import NamedTuple

from textnorm.core.stage import TextStage
from textnorm.tasks.learned.capitals import tokens


class CapitalScores(NamedTuple):
    """In percent, over the words that start no sentence. A word is right if it has exactly its capitals."""

    precision: float
    recall: float
    f1: float


def score_capitals(stage: TextStage, lines: Sequence[str]) -> CapitalScores:
    usable = [line for line in lines if len(line.lower()) == len(line)]
    right = given = due = 0
    for line, output in zip(usable, stage.batch(map(str.lower, usable)), strict=True):
        for word in tokens(line)[1:]:
            if not set(word.before) & set(".!?"):
                new = output[word.start : word.start + len(word.text)]
                given, due = given + (new != new.lower()), due + (word.text != word.text.lower())
                right += new == word.text != new.lower()
    return CapitalScores(100 * right / max(given, 1), 100 * right / max(due, 1), 200 * right / max(given + due, 1))
