"""Counts, for each sentence, from which every metric follows. Sentences are what the bootstrap draws."""

import re
from collections.abc import Callable, Mapping, Sequence
from functools import cached_property
from itertools import chain, islice
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray
from rapidfuzz.distance import Levenshtein

from textnorm.evaluation.corpus import Corpus
from textnorm.evaluation.matching import Matching
from textnorm.evaluation.systems import Outputs
from textnorm.evaluation.values import said_digits

Array = NDArray[Any]
LOWER_IS_BETTER = ("wer", "cer", "needless_changes", "value_errors")
_RANKS = (1, 3, 5, 10, 20, 100)
_SPACES = re.compile(r"\s\s+")


class Counts(NamedTuple):
    """A row for each sentence, and how a metric follows from sums of such rows."""

    rows: Array
    score: Callable[[Array], Array]


def percentage(sums: Array) -> Array:
    """Column 0 as a share of column 1. With nothing to count it is NaN."""
    return np.asarray(100 * sums[:, 0] / np.where(sums[:, 1] > 0, sums[:, 1], np.nan))


class Gold:
    """A corpus in the form in which it is compared."""

    def __init__(
        self, corpus: Corpus, matching: Matching, seen: set[str] | None, number_words: Mapping[str, str]
    ) -> None:
        self.corpus, self.matching, self.number_words = corpus, matching, number_words
        items = corpus.items
        forms = iter(matching.forms(chain.from_iterable(item.references for item in items)))
        self.references = [tuple(islice(forms, len(item.references))) for item in items]
        self.starts = np.array([sentence.start for sentence in corpus.sentences()])
        self.seen = None if seen is None else np.array([item.source in seen for item in items])
        self.sources = matching.forms(item.source for item in items)
        self.should_stay = np.array([self.accepts(index, form) for index, form in enumerate(self.sources)])

    def accepts(self, index: int, form: str) -> bool:
        matching = self.matching
        if self.corpus.level == "phrases":
            return any(matching.holds(form, phrase) for phrase in self.references[index])
        return form in self.references[index] or matching.key(form) in map(matching.key, self.references[index])

    def by_sentence(self, *columns: Array) -> Array:
        return np.add.reduceat(np.column_stack(columns).astype(np.int32), self.starts)

    def share(self, hits: Array, among: Array | None = None) -> Counts:
        among = np.ones(len(hits), bool) if among is None else among
        return Counts(self.by_sentence(hits & among, among), percentage)

    def joined(self, forms: Sequence[str]) -> Sequence[str]:
        """A text for each sentence."""
        if self.corpus.level != "tokens":
            return forms
        return [_spaced(forms[sentence.start : sentence.stop]) for sentence in self.corpus.sentences()]

    @cached_property
    def sentence_references(self) -> Sequence[tuple[str, ...]]:
        if self.corpus.level != "tokens":
            return self.references
        return [(text,) for text in self.joined([forms[0] for forms in self.references])]


class Judged:
    """One system's outputs, with a verdict on each item."""

    def __init__(self, gold: Gold, outputs: Outputs) -> None:
        self.gold, self.outputs = gold, outputs
        key = gold.matching.key
        self.forms = gold.matching.forms(outputs.texts)
        self.correct = np.array([gold.accepts(index, form) for index, form in enumerate(self.forms)])
        self.changed = np.array([key(new) != key(old) for new, old in zip(self.forms, gold.sources, strict=True)])
        for run in outputs.joined:
            expected = _spaced([gold.references[index][0] for index in run])
            self.correct[run] = key(self.forms[run.start]) == key(expected)
            self.changed[run] = np.where(self.correct[run], ~gold.should_stay[run], True)

    @cached_property
    def changes_value(self) -> Array:
        """Wrong outputs whose numbers are those of neither the input nor any reference."""
        items, words = self.gold.corpus.items, self.gold.number_words
        runs = {index: run for run in self.outputs.joined for index in run}
        found = np.zeros(len(items), bool)
        for index in map(int, np.flatnonzero(~self.correct & self.changed)):
            run = runs.get(index, range(index, index + 1))
            source = _spaced([items[n].source for n in run])
            references = items[index].references if len(run) == 1 else [_spaced([items[n].references[0] for n in run])]
            said = said_digits(self.outputs.texts[run.start], words)
            found[index] = index == run.start and all(
                said != said_digits(text, words) for text in (source, *references)
            )
        return found

    def metrics(self, depth: int, with_bleu: bool) -> dict[str, Counts]:
        gold, correct, changed = self.gold, self.correct, self.changed
        level, needs_change = gold.corpus.level, ~gold.should_stay
        found = {"accuracy": gold.share(correct), "accuracy_to_change": gold.share(correct, needs_change)}
        if level == "tokens":
            wrong, needed = gold.by_sentence(~correct, needs_change).T
            found["sentence_accuracy"] = Counts(np.column_stack([wrong == 0, np.ones_like(wrong)]), percentage)
            found["sentence_accuracy_to_change"] = Counts(
                np.column_stack([(wrong == 0) & (needed > 0), needed > 0]), percentage
            )
        if gold.seen is not None:
            found |= {
                "seen_accuracy": gold.share(correct, gold.seen),
                "unseen_accuracy": gold.share(correct, ~gold.seen),
            }
        found |= self._top_ranks(depth)
        if level == "mentions":
            del found["accuracy_to_change"]
        if level in ("phrases", "mentions"):
            return found
        found |= {
            "err": Counts(gold.by_sentence(correct.astype(int) - gold.should_stay, needs_change), percentage),
            "precision": gold.share(correct, changed),
            "recall": gold.share(correct, needs_change),
            "needless_changes": gold.share(~correct, gold.should_stay),
        }
        if gold.number_words:
            found["value_errors"] = gold.share(self.changes_value)
        texts, references = gold.joined(self.forms), gold.sentence_references
        found |= {
            "wer": error_rate(texts, references, split_words),
            "cer": error_rate(texts, references, gold.matching.key),
        }
        if with_bleu:
            from textnorm.evaluation import overlap

            found["bleu"] = Counts(np.array(list(map(overlap.bleu_counts, texts, references))), overlap.bleu)
            found["chrf"] = Counts(np.array(list(map(overlap.chrf_counts, texts, references))), overlap.chrf)
        return found

    def _top_ranks(self, depth: int) -> dict[str, Counts]:
        if depth < 2:
            return {}
        places = np.where(self.correct, 1, depth + 1)
        for index, ranking in enumerate(self.outputs.rankings or ()):
            forms = self.gold.matching.forms(ranking)
            places[index] = next((n for n, form in enumerate(forms, 1) if self.gold.accepts(index, form)), depth + 1)
        return {f"top_{k}": self.gold.share(places <= k) for k in sorted({*_RANKS, depth}) if k <= depth}


def _spaced(texts: Sequence[str]) -> str:
    return " ".join(filter(None, texts))


def split_words(text: str) -> list[str]:
    """As jiwer splits them."""
    return [word for word in _SPACES.sub(" ", text).strip().split(" ") if word]


def error_rate(
    texts: Sequence[str], references: Sequence[tuple[str, ...]], units: Callable[[str], Sequence[str]]
) -> Counts:
    """Edits and length, against the nearest reference."""

    def errors(text: str, answers: tuple[str, ...]) -> tuple[int, int]:
        if text in answers:
            return 0, len(units(text))
        return min((Levenshtein.distance(units(text), answer), len(answer)) for answer in map(units, answers))

    return Counts(np.fromiter(map(errors, texts, references), np.dtype((np.int32, 2)), len(texts)), percentage)
