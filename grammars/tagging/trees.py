"""Learns a decision tree that asks for a word's letters, from the last to the first."""

from collections import defaultdict
from collections.abc import Mapping

from textnorm.fst.build.tagger import WORD_START, Label, SuffixTree

_Example = tuple[str, Label, float]


def train(examples: Mapping[str, tuple[Label, float]], penalty: float) -> SuffixTree:
    """Takes each word's label and weight. A branch stays only if it mends more than `penalty` for each of its nodes."""
    return _grown([(WORD_START + word, *each) for word, each in examples.items()], 1, None, penalty)[0]


def _grown(examples: list[_Example], depth: int, inherited: Label | None, penalty: float) -> tuple[SuffixTree, float]:
    """Returns the tree for words that share an ending, and what it gains over giving them the inherited label."""
    weights: dict[Label | None, float] = defaultdict(float)
    for _, each, weight in examples:
        weights[each] += weight
    label = max(filter(lambda each: each is not None, weights), key=weights.__getitem__) or ()
    tree, gain = SuffixTree(label, {}), weights[label] - weights[inherited] - penalty
    if sum(weights.values()) - weights[label] > penalty:
        groups = defaultdict(list)
        for example in examples:
            groups[example[0][-depth]].append(example)
        for letter, group in sorted(groups.items()):
            child, more = _grown(group, depth + 1, label, penalty)
            if more > 0:
                tree.children[letter] = child
                gain += more
    return tree, gain
