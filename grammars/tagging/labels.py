"""Keeps a tree's labels few and short, since each label is a token of the compiled grammar."""

from collections import defaultdict
from collections.abc import Iterable, Mapping
from functools import cache

from textnorm.fst.build.tagger import RARE, Label

_MISSING_COST = 4  # A likely reading that is lost does more harm than one that is added.


def merged(readings: Iterable[str], *features: set[str]) -> list[str]:
    """Leaves a feature out of the readings that differ in nothing else and have all of its values."""
    found = list(readings)
    for values in features:
        rests = {each: " ".join(tag for tag in each.split() if tag not in values) for each in found}
        having: dict[str, set[str]] = defaultdict(set)
        for each, rest in rests.items():
            having[rest].update(each.split())
        found = list(dict.fromkeys(rest if values <= having[rest] else each for each, rest in rests.items()))
    return found


def pruned(examples: Mapping[str, tuple[Label, float]], most: int) -> dict[str, tuple[Label, float]]:
    """Keeps the `most` labels that matter most, and gives every other word the nearest of those."""
    weights: dict[Label, float] = defaultdict(float)
    for label, weight in examples.values():
        # The square favours the label of one common word, and the rare readings are the first to go.
        weights[label] += weight**2 * (1 if len(_likely(label)) == len(label) else 0.1)
        weights[_likely(label)] += weight**2
    kept = {label: (set(_likely(label)), set(label)) for label in sorted(weights, key=lambda x: -weights[x])[:most]}

    @cache
    def nearest(label: Label) -> Label:
        likely, whole = set(_likely(label)), set(label)

        def distance(other: Label) -> tuple[int, int]:
            offered = kept[other][0]
            return _MISSING_COST * len(likely - offered) + len(offered - likely), len(whole ^ kept[other][1])

        return label if label in kept else min(kept, key=distance)

    return {word: (nearest(label), weight) for word, (label, weight) in examples.items()}


@cache
def _likely(label: Label) -> Label:
    return tuple(each for each in label if not each.endswith(RARE))
