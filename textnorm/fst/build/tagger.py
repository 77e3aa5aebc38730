"""A tagger: decision trees that give a word's readings from its last letters. docs/clauses.md describes it."""

import json
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple, TypeAlias

from textnorm.core.errors import GrammarError

FORMAT_VERSION = 1
WORD_START = "^"
RARE = "rare"
NAMES = "names"  # the tree that speaks only of words with a capital
# A word's readings, each a run of tags such as "noun masc sg nom"
Label: TypeAlias = tuple[str, ...]


class SuffixTree(NamedTuple):
    label: Label
    children: dict[str, "SuffixTree"]

    def predict(self, word: str) -> Label:
        node = self
        for letter in reversed(WORD_START + word):
            if letter not in node.children:
                break
            node = node.children[letter]
        return node.label

    def nodes(self) -> list["SuffixTree"]:
        """Returns the nodes breadth first."""
        found = [self]
        for node in found:
            found += node.children.values()
        return found


@dataclass(frozen=True, eq=False)
class Tagger:
    """A word has the readings of all the trees together."""

    trees: Mapping[str, SuffixTree]

    def readings(self, word: str) -> set[str]:
        trees = [tree for name, tree in self.trees.items() if name != NAMES or word[:1].isupper()]
        return {reading for tree in trees for reading in tree.predict(word.lower())}

    def save(self, path: Path) -> None:
        stored = {}
        for name, tree in self.trees.items():
            nodes = tree.nodes()
            numbers = {label: number for number, label in enumerate(dict.fromkeys(node.label for node in nodes))}
            stored[name] = {
                "labels": list(numbers),
                "nodes": [numbers[node.label] for node in nodes],
                "branches": " ".join("".join(node.children) for node in nodes),
            }
        content = json.dumps({"version": FORMAT_VERSION, "trees": stored}, ensure_ascii=False, separators=(",", ":"))
        path.write_text(content + "\n", encoding="utf-8")

    @classmethod
    def load(cls, path: Path) -> "Tagger":
        try:
            stored = json.loads(path.read_bytes())
            if stored["version"] != FORMAT_VERSION:
                raise GrammarError(
                    f"{path} has tagger format {stored['version']}. Upgrade textnorm, or train it again."
                )
            return cls({name: _tree(**tree) for name, tree in stored["trees"].items()})
        except (ValueError, TypeError, LookupError, AttributeError) as error:
            raise GrammarError(f"{path} is no tagger, or is damaged ({error}). Train it again.") from None


def _tree(labels: list[list[str]], nodes: list[int], branches: str) -> SuffixTree:
    distinct = list(map(tuple, labels))
    made = [SuffixTree(distinct[number], {}) for number in nodes]
    taken = 1
    for node, letters in zip(made, branches.split(" "), strict=True):
        node.children.update(zip(letters, made[taken : taken + len(letters)], strict=True))
        taken += len(letters)
    return made[0]
