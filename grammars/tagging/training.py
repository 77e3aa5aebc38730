"""The steps that every language shares, from the analyses of words to a saved tagger."""

import argparse
import gzip
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping
from pathlib import Path
from typing import TypeAlias

import wordfreq

from textnorm.fst.build.tagger import NAMES, RARE, Label, Tagger

from . import labels, trees
from .readings import Analysis, Frequencies

WORDS, GOVERNMENT, PERSONS = "words", "government", "persons"
_OBLIQUE_WEIGHT = 8  # Verbs that take another case than the accusative are few, and no ending gives them away.
_COMMON_NAME = 100
# The name of a tree, a word, and that word's label and weight
Example: TypeAlias = tuple[str, str, Label, float]


def lines(path: Path) -> list[str]:
    return gzip.decompress(path.read_bytes()).decode().splitlines()


def word_counts(language: str, total: float = 1e7) -> dict[str, float]:
    """Returns how often each word would occur in a text of `total` words."""
    return {word: total * share for word, share in wordfreq.get_frequency_dict(language).items()}


def without_names(analyses: Mapping[str, list[Analysis]]) -> dict[str, list[Analysis]]:
    return {word: kept for word, found in analyses.items() if (kept := [x for x in found if x.lexeme[1] != "name"])}


def name_examples(analyses: Mapping[str, list[Analysis]], frequencies: Frequencies) -> Iterator[Example]:
    for word, found in analyses.items():
        if names := [each for each in found if each.lexeme[1] == "name"]:
            label = tuple(each for each in frequencies.label(names) if RARE not in each)
            yield NAMES, word, label, frequencies.weight(names)


def examples(
    analyses: Mapping[str, list[Analysis]], counts: Mapping[str, float], takes: Callable[[Analysis], Label]
) -> Iterator[Example]:
    """Yields the examples for names, words and government. `takes` gives the government of a verb form."""
    frequencies = Frequencies(analyses, counts)
    common = without_names(analyses)
    for name, word, label, weight in name_examples(analyses, frequencies):
        yield name, word, label, weight
        if word not in common and counts.get(word, 0) > _COMMON_NAME:
            # The tree of words answers for names too, and its guess could be a verb or an adjective.
            yield WORDS, word, tuple(each.replace("name", "noun") for each in label), weight / 2
    for word, found in common.items():
        weight = max(frequencies.weight(found), counts.get(word, 0) ** 0.5)
        yield WORDS, word, frequencies.label(found), weight
        verbs = [(share, each) for each, share in frequencies.shares(found) if each.lexeme[1] == "verb"]
        active = [(share, each) for share, each in verbs if not each.tags.startswith("passive")]
        label = takes(max(active)[1]) if sum(share for share, _ in active) > 0.25 else ()
        yield GOVERNMENT, word, label, weight * (1 if label in ((), ("takes-acc",)) else _OBLIQUE_WEIGHT)


def train(taught: Iterable[Example], penalties: Mapping[str, float], most_labels: Mapping[str, int]) -> Tagger:
    data: dict[str, dict[str, tuple[Label, float]]] = defaultdict(dict)
    for name, word, label, weight in taught:
        data[name][word] = label, weight
    data.update({name: labels.pruned(data[name], most) for name, most in most_labels.items()})
    return Tagger({name: trees.train(data[name], penalty) for name, penalty in penalties.items()})


def main(
    description: str | None,
    taught: Callable[[Path], Iterable[Example]],
    tables: Path,
    penalties: Mapping[str, float],
    most_labels: Mapping[str, int],
) -> None:
    parser = argparse.ArgumentParser(description=description)
    parser.add_argument("corpora", type=Path)
    tagger = train(taught(parser.parse_args().corpora), penalties, most_labels)
    tagger.save(tables / "tagger.json")
    for name, tree in tagger.trees.items():
        nodes = tree.nodes()
        print(f"{name}: {len(nodes):,} nodes with {len({node.label for node in nodes}):,} labels")
