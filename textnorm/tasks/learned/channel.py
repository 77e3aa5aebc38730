"""Restores a language's own spelling from another's letters: a noisy channel under a model of its letters.

Each writer has habits, and so the channel's weights are estimated anew for each line.
"""

from collections.abc import Iterator, Sequence
from functools import lru_cache
from math import log1p

import numpy as np
import polars as pl
from numpy.typing import NDArray
from rapidfuzz.distance import Levenshtein

from textnorm.tasks.learned._beam import EditTable
from textnorm.tasks.learned._ngrams import NGrams
from textnorm.tasks.learned.folder import Folder, ngram_table
from textnorm.tasks.learned.stage import Model, chunks, differences
from textnorm.tasks.text.confidence import Change, sigmoid

ORDER = 7
_CHUNK_BYTES = 2000
_WIDTH, _MARGIN = 24, 11.0
_LETTER_WEIGHT = 0.8
_ROUNDS = 3
_HABIT = 0.4  # how many letters' worth of evidence the first guess counts for
_KEPT_IF_PRESENT, _KEPT_IF_AMBIGUOUS = 0.999, 0.6
_CHANGE_COST = 0.25
_LEAST_GAIN = 0.05  # for each character: a line that reads hardly better was more likely right as it was
_MOST_CACHED = 10_000
# A logistic regression on real and noisy Sorani: the offset, and the weights of a line's oddness and of `_evidence`
_CALIBRATION = (4.02, -1.61, 0.36, -0.6, -0.41)


class Channel(Model):
    """`table` has a row for each way to type a piece of the spelling.

    Its columns are `typed`, `meant`, `chance`, and the piece's `rate` a character in clean text.
    """

    def __init__(self, table: pl.DataFrame, letters: NGrams) -> None:
        self._table, self._letters = table, letters
        self._edits: list[tuple[str, str]] = table.select("typed", "meant").rows()
        self._machine = EditTable(self._edits)
        self._pieces = list(dict.fromkeys(table["meant"]))
        self._piece_of = np.array([self._pieces.index(meant) for _, meant in self._edits])
        self._is_copy = np.array([typed == meant for typed, meant in self._edits])
        self._chances, self._rates = table["chance"].to_numpy(), table["rate"].to_numpy()
        stand_ins = {typed for typed, meant in self._edits if typed != meant}
        self._is_ambiguous = np.array([meant in stand_ins for _, meant in self._edits])
        self._restored = lru_cache(_MOST_CACHED)(self._restore)

    @classmethod
    def load(cls, folder: Folder) -> "Channel":
        return cls(folder.table("channel"), folder.ngrams("letter-ngrams", ORDER))

    def tables(self) -> dict[str, pl.DataFrame]:
        return {"channel": self._table, "letter-ngrams": ngram_table(self._letters)}

    def replacements(self, lines: Sequence[str]) -> tuple[list[list[Change]], int]:
        def found(line: str) -> Iterator[Change]:
            for start, piece in chunks(line, _CHUNK_BYTES):
                restored = self._restored(piece)
                oddness = self._letters.cost(restored) / (len(restored) + 1)
                for change in differences(piece, restored, "channel", start):
                    evidence = 1, oddness, *self._evidence(line[change[0] : change[1]], change[2])
                    yield *change, sigmoid(float(np.dot(_CALIBRATION, evidence)))

        return [list(found(line)) for line in lines], 0

    def _evidence(self, old: str, new: str) -> tuple[float, ...]:
        """Returns what a replacement gains for each letter, and its counts of spaces and of changed letters."""
        gain = (self._letters.cost(f" {old} ") - self._letters.cost(f" {new} ")) / (len(new) + 3)
        return min(gain, 2), log1p(new.count(" ")), log1p(Levenshtein.distance(old, new))

    def _first_guess(self, text: str) -> NDArray[np.float64]:
        """A letter that the line has is one that its writer can type. A common one that it lacks is not."""
        present = np.array([meant in text for _, meant in self._edits])
        possible = ~self._is_copy & np.array([typed in text for typed, _ in self._edits])
        expected = np.exp(-self._rates * len(text))
        # The more of the telling letters it has, the likelier that one is absent by chance.
        telling = self._is_copy & ~self._is_ambiguous & (self._chances < 1)
        faithful = (np.sum((1 - expected) * (telling & present)) + 0.1) / (np.sum((1 - expected) * telling) + 0.2)
        absent = faithful * expected / (faithful * expected + 1 - faithful)
        kept = np.where(
            present,
            np.where(
                self._is_ambiguous,
                _KEPT_IF_AMBIGUOUS + (_KEPT_IF_PRESENT - _KEPT_IF_AMBIGUOUS) * faithful,
                _KEPT_IF_PRESENT,
            ),
            absent,
        )
        others = self._shares(self._chances * possible + 1e-12)
        return np.asarray(np.where(self._is_copy, np.where(self._chances < 1, kept, 1), (1 - kept) * others))

    def _shares(self, weights: NDArray[np.float64]) -> NDArray[np.float64]:
        """Each weight as a share of those for the same piece."""
        return np.asarray(weights / np.bincount(self._piece_of, weights)[self._piece_of])

    def _restore(self, text: str) -> str:
        chances = guess = self._first_guess(text)
        for _ in range(_ROUNDS):
            costs = np.concatenate([[0], _CHANGE_COST * ~self._is_copy - np.log(chances + 1e-12)]).astype(np.float32)
            ((cost, path),) = self._machine.search(
                text, costs, None, self._letters, _LETTER_WEIGHT, None, _WIDTH, _MARGIN, 1
            )
            chances = self._shares(np.bincount(path, minlength=len(costs))[1:] + _HABIT * guess + 1e-12)
        if _LETTER_WEIGHT * self._letters.cost(text) - cost < _LEAST_GAIN * len(text):
            return text
        pieces, position = [], 0
        for edit in path:
            typed, meant = self._edits[edit - 1] if edit else (text[position],) * 2
            pieces.append(meant)
            position += len(typed)
        return "".join(pieces)
