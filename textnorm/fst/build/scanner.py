"""The automaton that skips text where no rule can match. It may raise a false alarm, but never misses."""

from array import array
from collections import defaultdict
from collections.abc import Iterable, Iterator
from functools import cache
from typing import NamedTuple

import numpy as np
import pynini
from numpy.typing import NDArray

from textnorm.core.errors import GrammarError
from textnorm.core.words import LETTER
from textnorm.fst.build.builders import (
    ANY_BYTE,
    CHARACTER,
    CONTINUATION,
    DIGIT,
    Fst,
    delete,
    one_of,
    repeat,
    seq,
    text,
    without,
)
from textnorm.fst.build.matcher import FIRST_MARKER, marker, minimal, minimal_union, transitions
from textnorm.fst.build.unicode import ANY_SYMBOLS, NON_ASCII_LETTER, NON_ASCII_OTHER, by_lead_byte

_MAX_STATES = 1 << 16
_NONE: frozenset[int] = frozenset()
_READ_AS = [{0: 1, 13: 10}.get(byte, byte) for byte in range(256)]  # as the matchers read NUL and CR
# A cue on the left may start inside a character.
_LAST_CHARACTER = one_of(seq(delete(ANY_SYMBOLS), CHARACTER), repeat(CONTINUATION)).optimize()
_NO_DIGIT = repeat(without(ANY_BYTE, DIGIT), 0).arcsort()
_TO_FIRST_DIGIT = seq(_NO_DIGIT, DIGIT, repeat(delete(ANY_BYTE), 0)).optimize().arcsort()
_Pattern = tuple[Fst, Fst, Fst]


def _past_a_space(first: Fst) -> Fst:
    """Keeps the first thing in a text, and the second too if the first is a space. The text may end inside either."""
    kept = one_of(ANY_BYTE, seq(first, delete(ANY_SYMBOLS)))
    return one_of(ANY_BYTE, seq(without(first, " "), delete(ANY_SYMBOLS)), seq(" ", kept)).optimize()


_FIRST_CHARACTER, _FIRST_BYTE = _past_a_space(CHARACTER), _past_a_space(ANY_BYTE)


class _Threads(NamedTuple):
    """The patterns under way: those still in their left context, and those inside a body."""

    waiting: frozenset[int]
    active: frozenset[int]
    are_new: bool = False  # every active one began on the last byte

    @property
    def rank(self) -> int:
        return 0 if not self.active else 1 if self.are_new else 2


def near_edge(cue: Fst, *, left: bool, fold: Fst) -> Fst:
    """As much of a cue as the scanner checks: its last character on the left, its first byte on the right.

    A space follows nearly everything, so on the right the byte after one is checked too.
    """
    if (text("") @ cue).num_states():
        return text("")
    edge = _output(cue @ (_LAST_CHARACTER if left else _FIRST_CHARACTER))
    for label, characters in (NON_ASCII_LETTER, LETTER), (NON_ASCII_OTHER, f"[^{LETTER}]"):
        for space in [""] if left else ["", " "]:
            if (seq(space, label) @ cue).num_states():
                edge.union(seq(space, by_lead_byte(characters)))
    return _output(minimal(fold @ edge) @ (_LAST_CHARACTER if left else _FIRST_BYTE))


def _shortened(patterns: Iterable[_Pattern]) -> Iterator[_Pattern]:
    """Where every digit is a match by itself, the scanner never reads past one, so a pattern may end at its first."""
    patterns = list(patterns)
    free = (body for left, body, right in patterns if all((text("") @ each).num_states() for each in (left, right)))
    if without(DIGIT, [minimal(DIGIT @ body) for body in free]).num_states():
        yield from patterns
        return
    distinct = {}
    for left, body, right in patterns:
        plain = minimal(body)
        for part, after in (minimal(plain @ _NO_DIGIT), right), (_output(plain @ _TO_FIRST_DIGIT), text("")):
            distinct[id(left), part.write_to_string(), after.write_to_string()] = left, part, after
    yield from (pattern for pattern in distinct.values() if pattern[1].num_states())


def _output(machine: Fst) -> Fst:
    return minimal(pynini.project(machine, "output"))


def build_scanner(patterns: Iterable[_Pattern]) -> dict[str, "array[int]"]:
    """The arrays for (left edge, body, right edge) patterns. The states are numbered in the order of their rank."""
    automaton = minimal_union([seq(left, marker(0), body, right) for left, body, right in _shortened(patterns)])
    arcs, start = transitions(automaton), automaton.start()
    never = pynini.Weight.zero(automaton.weight_type())
    finals = {state for state in automaton.states() if automaton.final(state) != never}

    @cache
    def moves(states: frozenset[int]) -> dict[int, frozenset[int]]:
        targets = defaultdict(list)
        for state in states:
            for label, target in arcs[state].items():
                targets[label].append(target)
        return {label: frozenset(reached) for label, reached in targets.items()}

    # After an edit or at the start of a text the left context is unknown, so every rule may begin.
    first = _Threads(frozenset(state for state, leaving in enumerate(arcs) if FIRST_MARKER in leaving), frozenset())
    order = [first]
    rows: dict[_Threads, list[_Threads | None]] = {first: []}
    for threads in order:
        waiting = moves(threads.waiting | {start})
        active, older = moves(threads.active | waiting.get(FIRST_MARKER, _NONE)), moves(threads.active)
        for read in _READ_AS:
            following = _Threads(
                waiting.get(read, _NONE), active.get(read, _NONE), read in active and read not in older
            )
            hit = not finals.isdisjoint(following.active)
            rows[threads].append(None if hit else following)
            if not hit and following not in rows:
                rows[following] = []
                order.append(following)
        if len(order) >= _MAX_STATES:
            raise GrammarError(
                f"finding where the rules start takes over {_MAX_STATES:,} states. "
                "Give rules that start with a letter a left context, or move long word lists to a lexicon."
            )

    order.sort(key=lambda threads: threads.rank)
    numbers: dict[_Threads | None, int] = {None: 0, **{threads: number for number, threads in enumerate(order, 1)}}
    targets = np.array([[0] * 256, *([numbers[target] for target in rows[threads]] for threads in order)])
    ranks = np.array([3, *(threads.rank for threads in order)])
    kept, renumbered = _merged_states(targets, ranks)
    # Bytes that behave alike share a column.
    columns, starts = np.unique(renumbered[targets[kept]].T, axis=0, return_inverse=True)
    return {
        "scanner.sizes": array("I", [len(kept), int((ranks[kept] == 0).sum())]),
        "scanner.last_new": array("I", [int((ranks[kept] <= 1).sum())]),
        "scanner.columns": array("I", (starts.ravel() * len(kept)).tolist()),
        "scanner.targets": array("H", columns.ravel().tolist()),
    }


def _merged_states(targets: NDArray[np.int64], ranks: NDArray[np.int64]) -> tuple[list[int], NDArray[np.int64]]:
    """Moore's minimization: the first of each set of like states, in order, and every state's new number."""
    distinct = np.unique(targets, axis=1)
    groups = ranks
    while True:
        seen: dict[bytes, int] = {}
        signatures = np.column_stack([groups, groups[distinct]])
        refined = np.array([seen.setdefault(row.tobytes(), len(seen)) for row in signatures])
        if np.array_equal(refined, groups):
            return np.unique(groups, return_index=True)[1].tolist(), groups
        groups = refined
