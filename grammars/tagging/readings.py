"""Ranks the readings that a dictionary lists for a word, from how often each word occurs."""

from collections import defaultdict
from collections.abc import Iterable, Mapping
from typing import NamedTuple

from textnorm.fst.build.tagger import RARE, Label

_ROUNDS = 4
_UNSEEN = 0.3  # the count of a lemma that no text has
_LIKELY, _POSSIBLE = 0.3, 0.04


class Analysis(NamedTuple):
    """`lexeme` is a lemma with its part of speech. `inflection` holds the dictionary's tags, and `tags` ours."""

    lexeme: tuple[str, str]
    inflection: str
    tags: str
    attested: float = 0.0  # its share of the word's uses in annotated text


class Frequencies:
    """Takes a reading to be as likely as its lexeme times its tags, and estimates both by expectation-maximization."""

    def __init__(self, analyses: Mapping[str, list[Analysis]], counts: Mapping[str, float]) -> None:
        self.lexemes: dict[tuple[str, str], float] = {}
        self._tags: dict[tuple[str, str], float] = defaultdict(lambda: 1.0)
        for _ in range(_ROUNDS):
            lexemes: dict[tuple[str, str], float] = defaultdict(float)
            tags: dict[str, dict[str, float]] = defaultdict(lambda: defaultdict(float))
            for word in filter(analyses.__contains__, counts):
                for each, share in self.shares(analyses[word]):
                    lexemes[each.lexeme] += share * counts[word]
                    tags[each.lexeme[1]][each.inflection] += share * counts[word] ** 0.5
            self.lexemes, self._tags = dict(lexemes), defaultdict(lambda: 1e-5)
            for kind, found in tags.items():
                total = sum(found.values())
                self._tags.update({(kind, each): count / total + 1e-5 for each, count in found.items()})

    def expected(self, analysis: Analysis) -> float:
        return (self.lexemes.get(analysis.lexeme, 0) + _UNSEEN) * self._tags[analysis.lexeme[1], analysis.inflection]

    def shares(self, analyses: list[Analysis]) -> Iterable[tuple[Analysis, float]]:
        expected = list(map(self.expected, analyses))
        total = sum(expected)
        if attested := sum(each.attested for each in analyses):
            # Counts cannot tell how common a lexeme with one form is, so annotated text has an equal say.
            expected = [(x + total * each.attested / attested) / 2 for each, x in zip(analyses, expected, strict=True)]
        return ((each, count / total) for each, count in zip(analyses, expected, strict=True))

    def weight(self, analyses: list[Analysis]) -> float:
        """Returns how much a word matters in training. The root lets rare words count too."""
        return float(sum(map(self.expected, analyses)) ** 0.5)

    def label(self, analyses: list[Analysis]) -> Label:
        """Returns the readings of a word's likely lexemes. Only the clause can choose among those of one lexeme."""
        if len(analyses) == 1:
            return (analyses[0].tags,)
        by_lexeme: dict[tuple[str, str], float] = defaultdict(float)
        for each, share in self.shares(analyses):
            by_lexeme[each.lexeme] += share
        best = max(by_lexeme.values())
        likely = {each.tags for each in analyses if by_lexeme[each.lexeme] >= min(best, _LIKELY)}
        possible = {each.tags for each in analyses if by_lexeme[each.lexeme] >= _POSSIBLE} - likely
        return tuple(sorted(likely | {f"{tags} {RARE}" for tags in possible}))
