"""What each word became in training."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence

import polars as pl

from textnorm.tasks.learned.words import Guess, Word, WordModel

Sentence = Sequence[tuple[str, str]]
_OTHERS = 0.3  # the weight of the answers that training did not show


class PairMemory(WordModel):
    """On its own, it gives the most frequent replacement. `table` has a row for each pair in each context."""

    def __init__(self, table: pl.DataFrame, *, learns_case: bool) -> None:
        self.table, self.learns_case = table, learns_case
        self.exact: dict[str, Counter[str]] = defaultdict(Counter)
        self.folded: dict[str, Counter[str]] = defaultdict(Counter)
        for source, target, count in (
            table.group_by("source", "target", maintain_order=True).agg(pl.col("count").sum()).rows()
        ):
            self.exact[source][target] += count
            self.folded[source.lower()][target.lower()] += count
        self.exact, self.folded = dict(self.exact), dict(self.folded)
        self.known = self.folded

    @classmethod
    def of(cls, sentences: Iterable[Sentence], *, learns_case: bool, in_context: bool = False) -> "PairMemory":
        counts: Counter[tuple[str, str, str, str]] = Counter()
        for sentence in sentences:
            around = ["", *(source.lower() if in_context else "" for source, _ in sentence), ""]
            counts.update((around[n], source, around[n + 2], target) for n, (source, target) in enumerate(sentence))
        schema = dict.fromkeys(("before", "source", "after", "target"), pl.String) | {"count": pl.Int64}
        table = pl.DataFrame([(*key, count) for key, count in counts.items()], schema, orient="row")
        return cls(table, learns_case=learns_case)

    def standing(self, word: str) -> tuple[bool, bool]:
        """Returns whether a word in lower case is unknown, and whether it mostly changed."""
        answers = self.folded.get(word)
        return answers is None, answers is not None and 2 * answers[word] < answers.total()

    def outputs(self, sentences: Sequence[Sequence[Word]]) -> tuple[list[list[Guess]], int]:
        def commonest(word: str) -> Guess:
            if word not in self.exact:
                return Guess(word, "memory", 1)
            ((new, count),) = self.exact[word].most_common(1)
            return Guess(new, "memory", count / (self.exact[word].total() + _OTHERS))

        return [[commonest(word.text) for word in words] for words in sentences], 0
