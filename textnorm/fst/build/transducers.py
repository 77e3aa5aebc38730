"""Stores the parts of rules as arcs that each read one byte and write one string."""

from array import array

from textnorm.core.errors import GrammarError
from textnorm.fst._machines import FINAL_LABEL
from textnorm.fst.build.builders import Fst
from textnorm.fst.build.packing import packed_arcs

_WEIGHT_SCALE = 1024
_MAX_WEIGHT = 1_000_000


class Transducers:
    """The arrays of states, arcs and strings that all parts share."""

    def __init__(self) -> None:
        self._first_arcs, self._labels, self._arcs = array("I", [0]), array("H"), array("I")
        self._strings = {b"": 0}

    def add(self, part: Fst) -> int:
        """Stores a part, and returns its start state."""
        start = len(self._first_arcs) - 1
        for state, steps in enumerate(packed_arcs(part)):
            exits = sorted((step for step in steps if step.label == FINAL_LABEL), key=lambda step: step.weight)
            for label, output, weight, target in steps[: len(steps) - len(exits)] + exits[:1]:
                if not 0 <= weight <= _MAX_WEIGHT:
                    raise GrammarError(f"it has the weight {weight}. Keep weights from 0 to {_MAX_WEIGHT:,}.")
                string = self._strings.setdefault(output, len(self._strings))
                self._labels.append(label)
                self._arcs.extend([string, round(weight * _WEIGHT_SCALE), (target - state) % (1 << 32)])
            self._first_arcs.append(len(self._labels))
        return start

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
