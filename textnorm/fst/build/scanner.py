"""The automaton that skips text where no rule can match. It may raise a false alarm, but never misses."""

from array import array
from collections import defaultdict
from collections.abc import Iterable, Iterator
from functools import cache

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


# The patterns still in their left context, those inside a body, and whether all of these began on the last byte
_Threads = tuple[int, int, bool]


class _Subsets:
    """Sets of an automaton's states, by number. The empty set is 0."""

    def __init__(self, automaton: Fst) -> None:
        self._arcs = transitions(automaton)
        never = pynini.Weight.zero(automaton.weight_type())
        self._finals = {state for state in automaton.states() if automaton.final(state) != never}
        self._sets: list[frozenset[int]] = []
        self._numbers: dict[frozenset[int], int] = {}
        self.is_final: list[bool] = []
        self.moves, self.union = cache(self._moves), cache(self._union)
        self.number(())

    def number(self, states: Iterable[int]) -> int:
        found = frozenset(states)
        if found not in self._numbers:
            self._numbers[found] = len(self._sets)
            self._sets.append(found)
            self.is_final.append(not self._finals.isdisjoint(found))
        return self._numbers[found]

    def before(self, label: int) -> int:
        return self.number(state for state, leaving in enumerate(self._arcs) if label in leaving)

    def _union(self, first: int, second: int) -> int:
        return self.number(self._sets[first] | self._sets[second])

    def _moves(self, states: int) -> list[int]:
        """Returns where each byte leads, and last where the marker does."""
        targets = defaultdict(list)
        for state in self._sets[states]:
            for label, target in self._arcs[state].items():
                targets[label].append(target)
        reached = {label: self.number(each) for label, each in targets.items()}
        return [reached.get(label, 0) for label in (*_READ_AS, FIRST_MARKER)]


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
    subsets = _Subsets(automaton)
    start = subsets.number([automaton.start()])
    # After an edit or at the start of a text the left context is unknown, so every rule may begin.
    order: list[_Threads] = [(subsets.before(FIRST_MARKER), 0, False)]
    numbers = {order[0]: 1}

    @cache
    def following(waiting: int, older: int, begun: int) -> int:
        """Returns a state's number. A match is 0."""
        active = subsets.union(older, begun)
        if subsets.is_final[active]:
            return 0
        threads = waiting, active, bool(begun and not older)
        if threads not in numbers:
            order.append(threads)
            numbers[threads] = len(order)
        return numbers[threads]

    rows = [[0] * 256]
    for waiting, active, _ in order:
        *still_waiting, marked = subsets.moves(subsets.union(waiting, start))
        rows.append(list(map(following, still_waiting, subsets.moves(active), subsets.moves(marked))))
        if len(order) >= _MAX_STATES:
            raise GrammarError(
                f"finding where the rules start takes over {_MAX_STATES:,} states. "
                "Give rules that start with a letter a left context, or move long word lists to a lexicon."
            )

    found = np.array([-1, *(0 if not active else 1 if are_new else 2 for _, active, are_new in order)])
    by_rank = np.argsort(found, kind="stable")
    targets, ranks = np.argsort(by_rank)[np.array(rows)[by_rank]], np.array([3, *found[by_rank][1:]])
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
