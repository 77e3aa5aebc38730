"""Many patterns as one deterministic automaton, whose states say which of the patterns have matched."""

from array import array
from collections.abc import Callable, Iterable, Sequence

import pynini

from textnorm.fst.build.builders import Fst, seq

FIRST_MARKER = 256


def marker(number: int) -> Fst:
    """Accepts one symbol that is no byte."""
    return pynini.accep(f"[{FIRST_MARKER + number}]")


def minimal(acceptor: Fst) -> Fst:
    """The smallest deterministic acceptor of the same input, without weights."""
    plain = pynini.arcmap(pynini.project(acceptor, "input"), map_type="rmweight").rmepsilon()
    return pynini.determinize(plain).minimize()


def minimal_union(acceptors: Sequence[Fst]) -> Fst:
    """By halves, so that no step determinizes more than two machines at once."""
    if len(acceptors) <= 1:
        return minimal(acceptors[0] if acceptors else Fst())
    half = len(acceptors) // 2
    return minimal(minimal_union(acceptors[:half]).union(minimal_union(acceptors[half:])))


def transitions(automaton: Fst) -> list[dict[int, int]]:
    return [{arc.ilabel: arc.nextstate for arc in automaton.arcs(state)} for state in automaton.states()]


def build_matcher(
    name: str, patterns: Sequence[Fst], entries_for: Callable[[list[int]], Iterable[int]]
) -> dict[str, "array[int]"]:
    """A matcher's arrays. `entries_for` gives what a state stores, from the patterns that end there."""
    automaton = minimal_union([seq(pattern, marker(number)) for number, pattern in enumerate(patterns)])
    arcs = transitions(automaton) or [{}]
    start = max(automaton.start(), 0)
    order = [start, *(state for state in range(len(arcs)) if state != start)]
    numbers = {state: number for number, state in enumerate(order, 1)}

    blocks: dict[tuple[int, ...], int] = {}
    known_spans: dict[tuple[int, ...], tuple[int, int]] = {}
    rows, spans, entries = array("I"), array("I"), array("I")
    for leaving in [{}, *(arcs[state] for state in order)]:
        targets = [0] * 256
        for label, target in leaving.items():
            if label < FIRST_MARKER:
                targets[label] = numbers[target]
        targets[0] = targets[1]  # pynini has no label for NUL, so it reads like the next control character
        rows.extend(
            blocks.setdefault(tuple(targets[low : low + 16]), len(blocks)) for low in range(0, 256, 16)
        )
        matched = tuple(sorted(label - FIRST_MARKER for label in leaving if label >= FIRST_MARKER))
        if matched not in known_spans:
            first = len(entries)
            entries.extend(entries_for(list(matched)))
            known_spans[matched] = first, len(entries)
        spans.extend(known_spans[matched])
    return {
        f"{name}.rows": rows,
        f"{name}.blocks": array("I", [target for block in blocks for target in block]),
        f"{name}.spans": spans,
        f"{name}.entries": entries,
    }
