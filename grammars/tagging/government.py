"""Learns which case each verb takes, from running text, treebanks and lists."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

from textnorm.fst.build.tagger import Label

_PRIOR_WEIGHT = 6
# The share of a verb's uses that must have an object in the case. The case that is furthest above its share wins.
_THRESHOLDS = {"acc": 0.12, "gen": 0.25, "dat": 0.2, "ins": 0.2}


class Word(NamedTuple):
    """What the counting needs to know of a word. `verb` is the lemma of an active verb that is not negated."""

    verb: str = ""
    case: str = ""
    is_noun: bool = False
    is_adverb: bool = False
    passive: str = ""  # the lemma of a passive participle that agrees with a noun, as only transitive verbs have


def listed(path: Path) -> dict[str, Label]:
    """Reads a table of verbs whose roles are cases, or `none`."""
    rows = [line.split("\t") for line in path.read_text(encoding="utf-8").splitlines() if not line.startswith("#")]
    return {verb: () if role == "none" else (f"takes-{role}",) for role, verbs in rows[1:] for verb in verbs.split()}


def in_text(words: Sequence[Word]) -> Iterator[tuple[str, str]]:
    """Yields each verb with the case of the noun phrase after it, or with "" if none follows."""
    for index, word in enumerate(words):
        if word.passive:
            yield word.passive, "acc"
        if word.verb:
            yield word.verb, _next_case(words[index + 1 : index + 9])


def _next_case(words: Sequence[Word]) -> str:
    case = ""
    for word in words:
        if word.case and word.case != "gen":
            return word.case
        if not word.case and not word.is_adverb:
            break
        # A genitive is the object only if no other noun follows for it to describe.
        case = "gen" if word.is_noun else case
    return case


def in_treebank(conllu: str, skipped: Callable[[list[str]], bool]) -> Iterator[tuple[str, str]]:
    """Yields each active verb with the case of its object, or with "" if it has none."""
    for sentence in conllu.split("\n\n"):
        rows = [line.split("\t") for line in sentence.splitlines() if line[:1].isdigit()]
        if not skipped([row[1] for row in rows]):
            objects = defaultdict(list)
            for row in rows:
                if "obj" in row[7].lower() and "Case=" in row[5]:
                    objects[row[6]].append(row[5].partition("Case=")[2][:3].lower())
            for row in rows:
                if row[3] == "VERB" and "Voice=Pass" not in row[5] and "Polarity=Neg" not in row[5]:
                    yield row[2], min(objects[row[0]], default="")


class Government:
    """`kin` gives the ever wider families of a verb, such as its root, whose habits it has until it shows its own."""

    def __init__(self, uses: Iterable[tuple[Mapping[tuple[str, str], int], float]], kin: Callable[[str], list[str]]):
        self._kin = kin
        self._counts: dict[str, dict[str, float]] = defaultdict(lambda: defaultdict(float))
        for counted, weight in uses:
            totals: Counter[str] = Counter()
            for (verb, _), count in counted.items():
                totals[verb] += count
            for (verb, case), count in counted.items():
                # Statutes repeat one phrase thousands of times, so a source's say grows slowly with its count.
                say = weight * count / max(1.0, totals[verb] / 20) ** 0.75
                for family in [verb, *kin(verb)]:
                    self._counts[family][case] += say

    def label(self, verb: str) -> Label:
        rates = dict.fromkeys(_THRESHOLDS, 0.0)
        for family in reversed([verb, *self._kin(verb)]):
            counts = self._counts.get(family, {})
            total = sum(counts.values()) + _PRIOR_WEIGHT
            rates = {case: (counts.get(case, 0) + _PRIOR_WEIGHT * rate) / total for case, rate in rates.items()}
        taken = [case for case, rate in rates.items() if rate >= _THRESHOLDS[case]]
        best = max(taken, key=lambda case: rates[case] / _THRESHOLDS[case], default="")
        return (f"takes-{best}",) if best else ()
