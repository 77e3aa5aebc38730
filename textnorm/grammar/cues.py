"""What a pattern stands for, and the operators of the notation."""

from collections.abc import Iterable, Sequence
from functools import reduce
from itertools import product
from typing import NamedTuple

import pynini

from textnorm.core.errors import GrammarError
from textnorm.fst.build import Context, Fst, cross, one_of, repeat, seq, unpacked, without
from textnorm.fst.build.word_patterns import Choice
from textnorm.grammar.sharing import once


def _composed(first: Fst, second: Fst) -> Fst:
    """The names of numbers are written a string at a time, which no other machine can read."""
    only_reads = first.properties(pynini.ACCEPTOR, True) == pynini.ACCEPTOR
    return (first if only_reads else unpacked(first)) @ second


class Cues(NamedTuple):
    """Machines, each with a cost. As a context, they may have machines that veto them, and choices by the clause."""

    cues: tuple[tuple[int, Fst], ...] = ()
    vetoes: tuple[Fst, ...] = ()
    clause: tuple[Choice, ...] = ()

    @classmethod
    def of(cls, cues: Iterable[tuple[int, Fst]], vetoes: Iterable[Fst] = ()) -> "Cues":
        """Leaves out the machines that match nothing."""
        return cls(tuple(cue for cue in cues if cue[1].num_states()), tuple(vetoes))

    @property
    def context(self) -> Context | None:
        if not self.cues or not all(self.clause):
            return None
        return Context(*self.cues, unless=_union(self.vetoes) if self.vetoes else None, clause=self.clause)

    @property
    def machine(self) -> Fst:
        return _union(machine for _, machine in self.without_vetoes().cues)

    def without_vetoes(self) -> "Cues":
        if self.vetoes or self.clause:
            raise GrammarError("a pattern with 'unless' or 'if' is used inside another. Use it as a whole context.")
        return self

    def by_cost(self) -> "Cues":
        """Returns the same, with one machine for each cost."""
        grouped: dict[int, list[Fst]] = {}
        for cost, machine in self.cues:
            grouped.setdefault(cost, []).append(machine)
        return self._replace(cues=tuple((cost, _union(machines)) for cost, machines in grouped.items()))

    def repeated(self, times: str) -> "Cues":
        """`times` is like `2`, `2,4` or `2,`."""
        least, most = times.split(",") if "," in times else (times, times)
        return Cues.of([(0, once(repeat, self.machine, int(least), int(most) if most else None))])


def side_by_side(operands: Sequence[Cues]) -> Cues:
    return Cues(*(sum(field, ()) for field in zip(*operands, strict=True)))


def combined(operator: str, operands: Sequence[Cues]) -> Cues:
    if operator in ("group", "|"):
        return side_by_side(operands).by_cost()
    first, others = operands[0], operands[1:]
    if operator == "unless":
        return first._replace(vetoes=(*first.vetoes, *(each.machine for each in others if each.cues)))
    if operator == "-":
        operands = [first, *(Cues(((0, each.machine),)) for each in others)]
    # Costs add up along a sequence, as they do along a path.
    paths = product(*(each.without_vetoes().by_cost().cues for each in operands))
    return Cues.of(
        (sum(cost for cost, _ in path), once(_apply, operator, *(machine for _, machine in path))) for path in paths
    )


def _apply(operator: str, *machines: Fst) -> Fst:
    if operator == "sequence":
        return seq(*machines).rmepsilon()
    if operator == "-":
        return without(*machines)
    return (cross(*machines) if operator == ":" else reduce(_composed, machines)).optimize()


def _union(machines: Iterable[Fst]) -> Fst:
    distinct = list({id(each): each for each in machines}.values())
    return distinct[0] if len(distinct) == 1 else once(one_of, *distinct)
