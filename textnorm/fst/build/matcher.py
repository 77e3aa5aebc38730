"""Many patterns as one deterministic automaton, whose states say which of the patterns have matched."""

import re
from array import array
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Sequence
from functools import cache
from operator import itemgetter

import pynini

from textnorm.core.errors import GrammarError
from textnorm.fst.build.builders import Fst, seq
from textnorm.fst.build.unicode import CLASS_LABELS

FIRST_MARKER = max(CLASS_LABELS) + 1
_MAX_STATES = 1 << 24
_MAX_EXCEPTIONS = 10
_MAX_CANDIDATES = 12
_MERGED_AT_ONCE = 24
_Row = dict[int, int]
# The patterns that end at a state, then those that end one character on, for each of CLASS_LABELS
_Matches = tuple[tuple[int, ...], ...]
_NO_MATCH: _Matches = ((), (), ())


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
    """Each state's targets by label. The text form is many times faster to read than the arc iterators."""
    arcs: list[dict[int, int]] = [{} for _ in range(automaton.num_states())]
    for source, target, label in re.findall(r"^(\d+)\t(\d+)\t(\d+)", automaton.print(acceptor=True), re.MULTILINE):
        arcs[int(source)][int(label)] = int(target)
    return arcs


def build_matcher(
    name: str, automaton: Fst, entries_for: Callable[[list[int]], Iterable[int]]
) -> dict[str, "array[int]"]:
    """The arrays for an automaton from `marked_union`. `entries_for` gives what to store for matched patterns."""
    rows, matches = _numbered_states(automaton)
    shared = _shared_rows(rows)
    dense: dict[tuple[tuple[int, int], ...], int] = {(): 0}
    lists = {_NO_MATCH: 0}
    states, exceptions = array("I"), array("I")
    for number, (row, matched) in enumerate(zip(rows, matches, strict=True)):
        candidates = shared[_commonest_target(row)] if len(row) > _MAX_EXCEPTIONS else [{}]
        base = min(candidates, key=lambda base: len(row.items() ^ base.items()))
        differences = _differences(row, base)
        if len(differences) > _MAX_EXCEPTIONS:
            base, differences = row, []
            candidates[1:] = [row, *candidates[1:_MAX_CANDIDATES]]
        base_number = dense.setdefault(tuple(sorted(base.items())), len(dense))
        states.extend([len(exceptions), base_number, lists.setdefault(matched, len(lists))])
        exceptions.extend(byte << 24 | (row.get(byte, 0) - number) % _MAX_STATES for byte in differences)
    states.extend([len(exceptions), 0, 0])

    blocks: dict[tuple[int, ...], int] = {}
    dense_rows = array("I")
    for row in map(dict, dense):
        for low in range(0, 256, 16):
            dense_rows.append(blocks.setdefault(tuple(row.get(low + n, 0) for n in range(16)), len(blocks)))
    for _, *by_class in list(lists):
        for patterns in by_class:
            lists.setdefault((patterns, (), ()), len(lists))
    list_starts, entries, edge_lists = array("I", [0]), array("I"), array("I")
    for patterns, *by_class in lists:
        entries.extend(entries_for(list(patterns)))
        list_starts.append(len(entries))
        edge_lists.extend(lists[each, (), ()] for each in by_class)
    return {
        f"{name}.states": states,
        f"{name}.exceptions": exceptions,
        f"{name}.rows": dense_rows,
        f"{name}.blocks": array("I", [target for block in blocks for target in block]),
        f"{name}.list_starts": list_starts,
        f"{name}.entries": entries,
        **({f"{name}.edge_lists": edge_lists} if any(edge_lists) else {}),
    }


def marked_union(patterns: Sequence[Fst]) -> Fst:
    """Accepts each pattern, followed by the marker of its number."""
    machines = [minimal(seq(pattern, marker(number))) for number, pattern in enumerate(patterns)]
    # No two patterns share a marker, so their union is minimal as soon as it is deterministic.
    while len(machines) > 1:
        groups = (machines[start : start + _MERGED_AT_ONCE] for start in range(0, len(machines), _MERGED_AT_ONCE))
        machines = [pynini.determinize(Fst().union(*group).rmepsilon(connect=False)) for group in groups]
    return machines[0]


def _numbered_states(automaton: Fst) -> tuple[list[_Row], list[_Matches]]:
    """Each state's targets by byte, and the patterns that end there. State 0 is dead, and 1 the start."""
    arcs = transitions(automaton) or [{}]
    if len(arcs) >= _MAX_STATES:
        raise GrammarError(f"its patterns take over {_MAX_STATES:,} states. Simplify the contexts.")
    # Depth first, so that a state is mostly followed by its own successor, and the small jumps compress well.
    numbers: dict[int, int] = {}
    pending = [max(automaton.start(), 0)]
    while pending:
        if (state := pending.pop()) not in numbers:
            numbers[state] = len(numbers) + 1
            pending += dict.fromkeys(target for label, target in arcs[state].items() if label < 256)

    @cache
    def ending_at(state: int | None) -> tuple[int, ...]:
        labels = () if state is None else arcs[state]
        return tuple(sorted(label - FIRST_MARKER for label in labels if label >= FIRST_MARKER))

    rows: list[_Row] = [{}]
    matches = [_NO_MATCH]
    for state in numbers:
        row = {label: numbers[target] for label, target in arcs[state].items() if label < 256}
        # pynini has no label for NUL, so it reads like the next control character.
        rows.append(row | ({0: row[1]} if 1 in row else {}))
        matches.append(tuple(map(ending_at, [state, *map(arcs[state].get, CLASS_LABELS)])))
    return rows, matches


def _commonest_target(row: _Row) -> tuple[int, int]:
    """With a rough count of arcs, this tells apart the copies of "any word" that a word list is laid over."""
    return (max(Counter(row.values()).items(), key=itemgetter(1))[0] if row else 0), len(row) // 32


def _shared_rows(rows: list[_Row]) -> dict[tuple[int, int], list[_Row]]:
    """For each family of like rows, the rows to try as a base: at first, the one that most agree with."""
    families: dict[tuple[int, int], list[_Row]] = defaultdict(list)
    for row in rows:
        if len(row) > _MAX_EXCEPTIONS:
            families[_commonest_target(row)].append(row)
    shared = {}
    for key, family in families.items():
        votes = Counter(arc for row in family for arc in row.items())
        shared[key] = [dict(arc for arc, count in votes.items() if 2 * count > len(family))]
    return shared


def _differences(row: _Row, base: _Row) -> list[int]:
    return sorted({byte for byte, _ in row.items() ^ base.items()})
