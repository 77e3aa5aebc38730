"""Number names from a language's words for each group of digits."""

import pynini

from textnorm.fst.build.builders import DIGIT, Fst, insert, repeat, seq
from textnorm.fst.build.packing import label_of, output_strings, packed


class NumberNames:
    """Names numbers, in whatever way they are written.

    Args:
        groups: The groups of digits, highest first. Each reads all of its digits, leading zeros too.
            A space before the first word is dropped, so every word may start with one.
    """

    def __init__(self, *groups: Fst) -> None:
        padded = seq(repeat(insert("0"), 0), repeat(DIGIT)) @ packed(seq(*groups).rmepsilon())
        self._names = (padded @ _without_first_space(padded)).optimize().arcsort()

    def of(self, written: Fst) -> Fst:
        """`written` reads a number and writes bare digits. To compose on the result, use `unpacked` first."""
        return (written @ self._names).optimize()


def _without_first_space(machine: Fst) -> Fst:
    result = Fst()
    result.set_start(result.add_state())
    result.set_final(result.add_state())
    for label, string in output_strings(machine).items():
        result.add_arc(0, pynini.Arc(label, label_of(string.removeprefix(b" ")), 0, 1))
        result.add_arc(1, pynini.Arc(label, label, 0, 1))
    return result.arcsort()
