"""Generates candidates for a mention, and ranks them."""

import os
import threading
from collections import OrderedDict
from collections.abc import Callable, Sequence
from functools import cached_property
from typing import NamedTuple

import numpy as np
import polars as pl

from textnorm.core.errors import SettingError
from textnorm.core.stage import Match
from textnorm.tasks.learned.ranker import Ranker
from textnorm.terms.trigrams import PREFERRED_SHARE, Array, Ints, Trigrams
from textnorm.terms.vocabulary import LONGEST_MENTION, Vocabulary, as_series, fold, tidy

_CANDIDATES = 20  # from each source, when something ranks them anew
_CROSSED = 5  # how many of them a cross-encoder reads
_ENCODER_SHARE = 0.6
_CHUNK, _MOST_COSINES, _MOST_CACHED = 4096, 16_000_000, 500_000
_BEST_INEXACT = 0.9999


class Encoding(NamedTuple):
    """An encoder, and its vector for each name of the vocabulary."""

    encode: Callable[[Sequence[str]], Array]
    vectors: Array


class RankedEntries(NamedTuple):
    """For each mention and candidate, the most similar first: the entry or -1, the similarity, and the evidence."""

    entries: Ints
    similarities: Array
    evidence: Array


class Linker:
    def __init__(
        self,
        vocabulary: Vocabulary,
        encoding: Encoding | None = None,
        cross: Callable[[Sequence[tuple[str, str]]], Array] | None = None,
        ranker: Ranker | None = None,
    ) -> None:
        self.vocabulary, self.encoding, self.cross, self.ranker = vocabulary, encoding, cross, ranker
        self._cache: OrderedDict[tuple[str, int], tuple[Match, ...]] = OrderedDict()
        self._cached, self._lock, self._process = 0, threading.Lock(), os.getpid()

    @cached_property
    def _trigrams(self) -> Trigrams:
        return Trigrams(self.vocabulary)

    @cached_property
    def _priors(self) -> Array:
        """Each entry's uses in training, and its count of names."""
        starts = self.vocabulary.starts
        uses = np.add.reduceat(self.vocabulary.names["uses"].to_numpy(), starts[:-1])
        return np.asarray(np.log1p(np.column_stack([uses, np.diff(starts)])), np.float32)

    def refuse_fork(self) -> None:
        if os.getpid() != self._process:
            raise SettingError(
                "linking runs on Polars, which hangs after a fork. Start workers by 'spawn', or use threads."
            )

    def link(self, mentions: Sequence[str], count: int) -> list[tuple[Match, ...]]:
        """Each mention's best entries, however poor."""
        self.refuse_fork()
        with self._lock:
            known = {each: self._cache[each, count] for each in mentions if (each, count) in self._cache}
        new = [each for each in dict.fromkeys(mentions) if each not in known and len(each) <= LONGEST_MENTION]
        for start in range(0, len(new), _CHUNK):
            known.update(
                zip(new[start : start + _CHUNK], self._linked(new[start : start + _CHUNK], count), strict=True)
            )
        with self._lock:
            for mention in new:
                self._cached += (count + 1) * ((mention, count) not in self._cache)
                self._cache[mention, count] = known[mention]
            while self._cached > _MOST_CACHED:
                self._cached -= self._cache.popitem(last=False)[0][1] + 1
        return [known.get(mention, ()) for mention in mentions]

    def _linked(self, mentions: Sequence[str], count: int) -> list[tuple[Match, ...]]:
        vocabulary, texts = self.vocabulary, pl.select(tidy(pl.lit(as_series(mentions)))).to_series()
        folded = pl.select(fold(pl.lit(texts))).to_series()
        exact = vocabulary.find(texts, "name").fill_null(vocabulary.find(folded, "folded")).fill_null(-1).to_numpy()
        entries, scores = np.full((len(texts), count + 1), -1), np.zeros((len(texts), count + 1))
        entries[:, 0], scores[:, 0] = exact, 1
        if len(asked := np.flatnonzero(((exact < 0) | (count > 1)) & (folded != "").to_numpy())):
            is_plain = self.ranker is None and self.encoding is None and self.cross is None
            ranked = self._ranked(self.propose(texts[asked], count if is_plain else max(count, _CANDIDATES)))
            entries[asked, 1:], scores[asked, 1:] = (
                ranked[0][:, :count],
                np.minimum(ranked[1][:, :count], _BEST_INEXACT),
            )
        entries[:, 1:][entries[:, 1:] == entries[:, :1]] = -1
        found = entries >= 0
        found &= found.cumsum(axis=1) <= count
        columns = vocabulary.ids.gather(entries[found]).to_list(), vocabulary.preferred.gather(entries[found]).to_list()
        matches, ends = list(map(Match, *columns, scores[found].round(4).tolist())), found.sum(axis=1).cumsum().tolist()
        return [tuple(matches[start:end]) for start, end in zip([0, *ends], ends, strict=False)]

    def _ranked(self, proposals: RankedEntries) -> tuple[Ints, Array]:
        """A ranker's first choice takes the best similarity as its score, so that a threshold means the same."""
        entries, similarities, evidence = proposals
        if self.ranker is None:
            return entries, similarities
        scores = np.where(entries < 0, np.float32(-1e9), self.ranker.scores(evidence))
        scores = np.exp(scores - scores.max(axis=1, keepdims=True)) * similarities[:, :1]
        order = np.argsort(-scores, axis=1, kind="stable")
        return np.take_along_axis(entries, order, 1), np.take_along_axis(scores, order, 1)

    def propose(self, texts: pl.Series, count: int = _CANDIDATES, vectors: Array | None = None) -> RankedEntries:
        """The order of the evidence is a part of the stored format: a ranker's weights depend on it."""
        folded, size = pl.select(fold(pl.lit(texts))).to_series(), len(texts)
        if self.encoding is not None:
            vectors = self.encoding.encode(texts.to_list()) if vectors is None else vectors
            size = _MOST_COSINES // len(self.encoding.vectors) + 1
        parts = (
            self._candidates(
                folded[start : start + size], count, None if vectors is None else vectors[start : start + size]
            )
            for start in range(0, len(texts), size)
        )
        entries, similarities, evidence = map(np.concatenate, zip(*parts, strict=True))
        order = np.argsort(-np.where(entries < 0, -1, similarities), axis=1, kind="stable")
        rows = np.arange(len(texts))[:, None]
        entries, similarities, evidence = entries[rows, order], similarities[rows, order], evidence[rows, order]
        ranks = np.broadcast_to(np.log1p(np.arange(entries.shape[1], dtype=np.float32)), entries.shape)
        columns = [
            evidence,
            self._priors[entries],
            ranks,
            similarities,
            np.broadcast_to(similarities[:, :1], ranks.shape),
        ]
        if self.cross is not None:
            columns += self._crossed(texts, entries)
        return RankedEntries(entries, similarities, np.dstack(columns))

    def _candidates(self, folded: pl.Series, count: int, vectors: Array | None) -> tuple[Ints, Array, Array]:
        if vectors is None or self.encoding is None:
            entries, evidence = self._trigrams.search(folded, count, np.empty((len(folded), 0), np.int32))
            return entries, _mixed(evidence[..., 0], evidence[..., 1]), _scaled(evidence)
        starts, cosines = self.vocabulary.starts[:-1], vectors @ self.encoding.vectors.T
        by_entry = np.maximum.reduceat(cosines, starts, axis=1), cosines[:, starts]
        nearest = np.argpartition(-_mixed(*by_entry), (last := min(count, len(starts))) - 1, axis=1)[:, :last]
        entries, evidence = self._trigrams.search(folded, count, nearest.astype(np.int32))
        entries[:, count:][(entries[:, count:, None] == entries[:, None, :count]).any(axis=2)] = -1
        best, preferred = (np.take_along_axis(each, entries, 1) for each in by_entry)
        meaning, spelling = _mixed(best, preferred).clip(0), _mixed(evidence[..., 0], evidence[..., 1])
        return (
            entries,
            _ENCODER_SHARE * meaning + (1 - _ENCODER_SHARE) * spelling,
            np.dstack([_scaled(evidence), best, preferred]),
        )

    def _crossed(self, texts: pl.Series, entries: Ints) -> list[Array]:
        """Whether each candidate was read with the mention, and its score against the best of those."""
        assert self.cross is not None
        is_read = (entries >= 0) & (np.arange(entries.shape[1]) < _CROSSED)
        scores = np.full(entries.shape, -1e9, np.float32)
        if is_read.any():
            names = self.vocabulary.preferred.gather(entries[is_read])
            scores[is_read] = self.cross(list(zip(texts.gather(is_read.nonzero()[0]), names, strict=True)))
        return [
            is_read.astype(np.float32),
            np.where(is_read, scores - scores.max(axis=1, keepdims=True), np.float32(0)),
        ]


def _mixed(best: Array, preferred: Array) -> Array:
    return np.asarray(best + np.float32(PREFERRED_SHARE) * (preferred - best))


def _scaled(evidence: Array) -> Array:
    evidence[..., 5::2] = np.log1p(10 * evidence[..., 5::2])
    return evidence
