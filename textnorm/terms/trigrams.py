"""TF-IDF of character trigrams, in an inverted index."""

from collections.abc import Iterator

import numpy as np
import polars as pl
from numpy.typing import NDArray

from textnorm.terms._search import search
from textnorm.terms.vocabulary import LONGEST_MENTION, Vocabulary

Ints = NDArray[np.int32]
Array = NDArray[np.float32]
PREFERRED_SHARE = 0.3  # of an entry's score. The rest is its closest name's.
_CHUNK = 20_000
_SPACE = ord(" ")


def _trigrams(texts: pl.Series) -> tuple[Ints, NDArray[np.int64]]:
    """Each folded text's number with each of its distinct trigrams. A word has a space at both ends."""
    padded = " " + texts.str.head(LONGEST_MENTION) + " "
    codes = np.frombuffer(padded.str.join("").item().encode("utf-32-le"), np.uint32).astype(np.int64)
    owners = np.repeat(np.arange(len(texts), dtype=np.int32), padded.str.len_chars().to_numpy())
    inside = codes[1:-1] != _SPACE
    grams = (codes[:-2] << 42 | codes[1:-1] << 21 | codes[2:])[inside]
    distinct = pl.DataFrame({"owner": owners[1:-1][inside], "gram": grams}).unique(maintain_order=True)
    return distinct["owner"].to_numpy(), distinct["gram"].to_numpy()


class Trigrams:
    def __init__(self, vocabulary: Vocabulary) -> None:
        names = vocabulary.names["folded"]
        self._starts, self._uses = vocabulary.starts, vocabulary.names["uses"].to_numpy().astype(np.float32)

        def chunks() -> Iterator[tuple[int, Ints, NDArray[np.int64]]]:
            return ((start, *_trigrams(names[start : start + _CHUNK])) for start in range(0, len(names), _CHUNK))

        # Two passes, so that only the finished index has to fit in memory.
        counts = pl.concat(pl.Series("gram", grams).value_counts() for _, _, grams in chunks())
        counts = counts.group_by("gram").sum().sort("gram")
        self._grams, sizes = np.append(counts["gram"].to_numpy(), np.int64(2**63 - 1)), counts["count"].to_numpy()
        self._squares = ((np.log((1 + len(names)) / (1 + np.append(sizes, np.int64(0)))) + 1) ** 2).astype(np.float32)
        self._offsets = np.append(0, np.cumsum(sizes, dtype=np.int64))
        self._postings, self._scales = np.empty(self._offsets[-1], np.int32), np.empty(len(names), np.float32)
        free = self._offsets[:-1].copy()
        for start, owners, grams in chunks():
            numbers = np.searchsorted(self._grams, grams)
            self._scales[start : start + _CHUNK] = self._inverse_lengths(
                owners, numbers, min(_CHUNK, len(names) - start)
            )
            order = np.argsort(numbers, kind="stable")
            ordered = numbers[order]
            self._postings[free[ordered] + np.arange(len(order)) - np.searchsorted(ordered, ordered)] = (
                owners[order] + start
            )
            np.add.at(free, numbers, 1)

    def _inverse_lengths(self, owners: Ints, numbers: NDArray[np.int64], count: int) -> Array:
        return np.asarray(np.maximum(np.bincount(owners, self._squares[numbers], count), 1) ** -0.5, np.float32)

    def search(self, folded: pl.Series, count: int, others: Ints) -> tuple[Ints, Array]:
        """Each text's `count` best entries, then its row of `others`, and the evidence for them all."""
        owners, grams = _trigrams(folded)
        numbers = np.searchsorted(self._grams, grams)
        known = self._grams[numbers] == grams
        # A trigram that no name has still counts in the mention's length, as the rarest of all.
        scales = self._inverse_lengths(owners, np.where(known, numbers, -1), len(folded))
        owners, numbers = owners[known], numbers[known].astype(np.int32)
        queries = np.searchsorted(owners, np.arange(len(folded) + 1)), numbers, self._squares[numbers] * scales[owners]
        entries = np.hstack([np.empty((len(folded), count), np.int32), others])
        index = self._offsets, self._postings, self._scales, self._starts
        return entries, search(*index, PREFERRED_SHARE, *queries, entries, count, self._uses)
