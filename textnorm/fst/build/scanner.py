"""The automaton that skips text where no rule can match. It may raise a false alarm, but never misses."""

from array import array
from collections.abc import Iterable
from typing import NamedTuple

import pynini

from textnorm.errors import GrammarError
from textnorm.fst.build.builders import ANY_BYTE, CHARACTER, Fst, delete, one_of, repeat, seq, text
from textnorm.fst.build.matcher import FIRST_MARKER, marker, minimal, minimal_union, transitions

_MAX_STATES = 1 << 16
_LAST_CHARACTER = seq(repeat(delete(ANY_BYTE), 0), CHARACTER).optimize()
_FIRST_BYTE = seq(ANY_BYTE, repeat(delete(ANY_BYTE), 0)).optimize()


class _Threads(NamedTuple):
    """The patterns under way: those still in their left context, and those inside a body."""

    waiting: frozenset[int]
    active: frozenset[int]


def near_edge(cues: Iterable[Fst], *, left: bool) -> Fst:
    """As much of a context as the scanner checks: the last character on the left, the first byte on the right."""
    edges = []
    for cue in cues:
        if (text("") @ cue).num_states():
            return text("")
        edges.append(minimal(pynini.project(cue @ (_LAST_CHARACTER if left else _FIRST_BYTE), "output")))
    return one_of(edges)


def build_scanner(patterns: Iterable[tuple[Fst, Fst, Fst]]) -> tuple["array[int]", int]:
    """From (left edge, body, right edge) patterns: the transitions, a column a byte, and the last quiet state."""
    automaton = minimal_union([seq(left, marker(0), body, right) for left, body, right in patterns])
    arcs, start = transitions(automaton), automaton.start()
    never = pynini.Weight.zero(automaton.weight_type())
    finals = {state for state in automaton.states() if automaton.final(state) != never}

    def advance(states: Iterable[int], byte: int) -> frozenset[int]:
        return frozenset(arcs[state][byte] for state in states if byte in arcs[state])

    # After an edit or at the start of a text the left context is unknown, so every rule may begin.
    first = _Threads(
        frozenset(state for state, leaving in enumerate(arcs) if FIRST_MARKER in leaving), frozenset()
    )
    order = [first]
    rows: dict[_Threads, list[_Threads | None]] = {first: []}
    for threads in order:
        waiting = threads.waiting | {start}
        active = threads.active | advance(waiting, FIRST_MARKER)
        for byte in range(256):
            read = {0: 1, 13: 10}.get(byte, byte)
            following = _Threads(advance(waiting, read), advance(active, read))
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

    order.sort(key=lambda threads: bool(threads.active))
    numbers: dict[_Threads | None, int] = {
        None: 0,
        **{threads: number for number, threads in enumerate(order, 1)},
    }
    columns = array("H")
    for byte in range(256):
        columns.extend([0, *(numbers[rows[threads][byte]] for threads in order)])
    return columns, sum(not threads.active for threads in order)
