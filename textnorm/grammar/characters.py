"""Sets of characters, for the grammars that repair scripts."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace

from textnorm.fst.build import Fst, Rule, one_of, without
from textnorm.fst.build.builders import CHARACTER

ZWNJ, ZWJ, ZWSP = "\u200c", "\u200d", "\u200b"
JOINER = one_of(ZWNJ, ZWJ)
# The rules see NFC, and all of it runs again for as long as one repair makes room for another.
NFC_FIRST: dict[str, dict[str, bool]] = {"unicode": {}}
NFC_AGAIN = {"unicode": {"again": True}}


def other_than(*sets: Fst | str) -> Fst:
    return without(CHARACTER, *sets)


def from_level(option: str, levels: Sequence[str], lowest: str, rules: Iterable[Rule]) -> Iterator[Rule]:
    """The rules, at one value of an option and at every later one."""
    for rule in rules:
        if lowest == levels[0]:
            yield rule
        else:
            yield from (replace(rule, when={option: level}) for level in levels[levels.index(lowest) :])
