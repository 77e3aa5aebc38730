"""Sets of characters, by their Unicode properties."""

import sys
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from functools import cache

import regex

from textnorm.fst.build import Fst, Rule, byte_in, one_of, repeat, seq, without

_CONTINUATION = byte_in(range(0x80, 0xC0))
CHARACTER = one_of(
    byte_in(range(0x80)),
    (
        seq(byte_in(leads), repeat(_CONTINUATION, count, count))
        for count, leads in enumerate([range(0xC2, 0xE0), range(0xE0, 0xF0), range(0xF0, 0xF5)], 1)
    ),
)
ZWNJ, ZWJ, ZWSP = "\u200c", "\u200d", "\u200b"
JOINER = one_of(ZWNJ, ZWJ)
# The rules see NFC, and all of it runs again for as long as one repair makes room for another.
NFC_FIRST: dict[str, dict[str, bool]] = {"unicode": {}}
NFC_AGAIN = {"unicode": {"again": True}}


@cache
def _every_character() -> str:
    return "".join(chr(code) for code in range(1, sys.maxunicode + 1) if not 0xD800 <= code <= 0xDFFF)


def matching(pattern: str) -> list[str]:
    """The characters that a regular expression matches."""
    found: list[str] = regex.findall(pattern, _every_character(), regex.V1)
    return found


def other_than(*sets: Fst | str) -> Fst:
    return without(CHARACTER, *sets)


def from_level(option: str, levels: Sequence[str], lowest: str, rules: Iterable[Rule]) -> Iterator[Rule]:
    """The rules, at one value of an option and at every later one."""
    for rule in rules:
        if lowest == levels[0]:
            yield rule
        else:
            yield from (replace(rule, when={option: level}) for level in levels[levels.index(lowest) :])
