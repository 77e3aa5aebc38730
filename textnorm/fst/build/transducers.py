"""Flattens the parts of rules into arcs that each read one byte and write one string."""

from array import array
from typing import NamedTuple

from textnorm.errors import GrammarError
from textnorm.fst._machines import FINAL_LABEL
from textnorm.fst.build.builders import Fst

_WEIGHT_SCALE = 1024


class _Arc(NamedTuple):
    label: int
    output: bytes
    weight: int
    target: int


class Transducers:
    """The shared arrays of states, arcs and strings."""

    def __init__(self) -> None:
        self._first_arcs, self._labels, self._arcs = array("I", [0]), array("H"), array("I")
        self._strings = {b"": 0}

    def add(self, part: Fst) -> int:
        """Stores a part, and returns its start state."""
        base = len(self._first_arcs) - 1
        arcs = _arcs_by_state(part)
        numbers, order = {part.start(): 0}, [part.start()]
        for number, state in enumerate(order):
            for label, output, weight, target in _reading_arcs(arcs, state):
                if label != FINAL_LABEL and target not in numbers:
                    numbers[target] = len(order)
                    order.append(target)
                jump = 0 if label == FINAL_LABEL else (numbers[target] - number) % (1 << 32)
                self._labels.append(label)
                self._arcs.extend([self._strings.setdefault(output, len(self._strings)), weight, jump])
            self._first_arcs.append(len(self._labels))
        return base

    def arrays(self) -> dict[str, "array[int]"]:
        starts = array("I", [0])
        for string in self._strings:
            starts.append(starts[-1] + len(string))
        return {
            "first_arcs": self._first_arcs,
            "labels": self._labels,
            "arcs": self._arcs,
            "string_starts": starts,
            "strings": array("B", b"".join(self._strings)),
        }


def _arcs_by_state(part: Fst) -> list[list[_Arc]]:
    """Reads pynini's text form, which is many times faster than its arc iterators."""
    arcs: list[list[_Arc]] = [[] for _ in range(part.num_states())]
    for line in part.print().splitlines():
        fields = line.split("\t")
        weight = float(fields.pop()) if len(fields) in (2, 5) else 0.0
        if weight < 0:
            raise GrammarError("it has a negative weight. Add a cost to the other readings instead.")
        if len(fields) == 1:
            arc = _Arc(FINAL_LABEL, b"", round(weight * _WEIGHT_SCALE), 0)
        else:
            written = b"" if fields[3] == "0" else bytes([int(fields[3])])
            arc = _Arc(int(fields[2]), written, round(weight * _WEIGHT_SCALE), int(fields[1]))
        arcs[int(fields[0])].append(arc)
    return arcs


def _reading_arcs(arcs: list[list[_Arc]], state: int) -> list[_Arc]:
    """A state's arcs by label, with those that read nothing merged into their neighbours."""
    best: dict[tuple[int, int], _Arc] = {}
    pending = [(state, b"", 0, 0)]
    while pending:
        here, written, cost, steps = pending.pop()
        if steps > len(arcs):
            raise GrammarError(
                "it can write without end while reading nothing. Bound the repeated insertion."
            )
        for label, output, weight, target in arcs[here]:
            output, weight = written + output, cost + weight
            if label == 0:
                pending.append((target, output, weight, steps + 1))
                continue
            while label != FINAL_LABEL and len(arcs[target]) == 1 and arcs[target][0].label == 0:
                _, more, extra, target = arcs[target][0]
                output, weight = output + more, weight + extra
            if (label, target) not in best or weight < best[label, target].weight:
                best[label, target] = _Arc(label, output, weight, target)
    return sorted(best.values())
