"""Machines that write a whole string on each arc. They have a fraction of the states, and compose faster.

An output label from FIRST_STRING on stands for a string of bytes. Input labels are always single bytes.
"""

from collections.abc import Iterator
from typing import NamedTuple

import pynini

from textnorm.core.errors import GrammarError
from textnorm.fst._machines import FINAL_LABEL
from textnorm.fst.build.builders import ANY_BYTE, Fst

FIRST_STRING = 256
_strings = [b"", *(bytes([value]) for value in range(1, FIRST_STRING))]
_labels = {string: label for label, string in enumerate(_strings)}


class PackedArc(NamedTuple):
    """An arc that reads a byte, or that has FINAL_LABEL and leaves the machine."""

    label: int
    output: bytes
    weight: float
    target: int


def label_of(string: bytes) -> int:
    if string not in _labels:
        _labels[string] = len(_strings)
        _strings.append(string)
    return _labels[string]


def output_strings(machine: Fst) -> dict[int, bytes]:
    labels = {arc.olabel for state in machine.states() for arc in machine.arcs(state)}
    return {label: _strings[label] for label in sorted(labels) if label}


def packed(machine: Fst) -> Fst:
    """The same readings, with no arc that only writes, except at the very end."""
    result = Fst()
    end = result.add_state()
    result.set_final(end)
    for state, steps in enumerate(packed_arcs(machine), 1):
        result.add_state()
        for label, output, weight, target in steps:
            ilabel, following = (0, end) if label == FINAL_LABEL else (label, target + 1)
            result.add_arc(state, pynini.Arc(ilabel, label_of(output), weight or 0, following))
    if result.num_states() > 1:
        result.set_start(1)
    return result.optimize()


def unpacked(machine: Fst) -> Fst:
    """The same readings, written a byte at a time, so that another machine can read them."""
    spelling = ANY_BYTE.copy()
    for label, string in output_strings(machine).items():
        state = 0
        for index, byte in enumerate(string if label >= FIRST_STRING else b""):
            following = 1 if index == len(string) - 1 else spelling.add_state()
            spelling.add_arc(state, pynini.Arc(0 if index else label, byte, 0, following))
            state = following
    return (machine @ spelling.closure().arcsort()).rmepsilon()


def inverted(machine: Fst) -> Fst:
    """Reads what the machine writes, and writes what it reads."""
    return unpacked(machine).invert().optimize()


def packed_arcs(machine: Fst) -> Iterator[list[PackedArc]]:
    """Each state's steps by label. States are numbered as they are met, so the start is 0."""
    if not machine.num_states():
        return
    arcs = _arcs_by_state(machine)
    numbers, order = {machine.start(): 0}, [machine.start()]
    for state in order:
        steps = []
        for label, output, weight, target in _merged_steps(arcs, state):
            if label != FINAL_LABEL and target not in numbers:
                numbers[target] = len(order)
                order.append(target)
            steps.append(PackedArc(label, output, weight, numbers[state if label == FINAL_LABEL else target]))
        yield steps


def _arcs_by_state(machine: Fst) -> list[list[PackedArc]]:
    """Reads pynini's text form, which is many times faster than its arc iterators."""
    arcs: list[list[PackedArc]] = [[] for _ in range(machine.num_states())]
    for line in machine.print().splitlines():
        fields = line.split("\t")
        weight = float(fields.pop()) if len(fields) in (2, 5) else 0.0
        if len(fields) == 1:
            arc = PackedArc(FINAL_LABEL, b"", weight, 0)
        else:
            arc = PackedArc(int(fields[2]), _strings[int(fields[3])], weight, int(fields[1]))
        arcs[int(fields[0])].append(arc)
    return arcs


def _merged_steps(arcs: list[list[PackedArc]], state: int) -> list[PackedArc]:
    """Arcs that read nothing are merged into their neighbours."""
    steps = set()
    pending = [(state, b"", 0.0, 0)]
    while pending:
        here, written, cost, depth = pending.pop()
        if depth > len(arcs):
            raise GrammarError("it can write without end while reading nothing. Bound the repeated insertion.")
        for label, output, weight, target in arcs[here]:
            output, weight = written + output, cost + weight
            if label == 0:
                pending.append((target, output, weight, depth + 1))
                continue
            while label != FINAL_LABEL and len(arcs[target]) == 1 and arcs[target][0].label == 0:
                _, more, extra, target = arcs[target][0]
                output, weight = output + more, weight + extra
            steps.add(PackedArc(label, output, weight, target))
    return sorted(steps)
