"""Compiles a grammar into the arrays of a table."""

from array import array
from collections.abc import Callable, Iterable, Sequence
from functools import cache
from typing import Any, Generic, NamedTuple, TypeVar

import pynini

from textnorm.core.errors import GrammarError
from textnorm.fst._machines import FINAL_LABEL, PART_LIMIT
from textnorm.fst.build.builders import ANY_BYTE, Fst, Piece, mapping, maybe, one_of, repeat, seq, text
from textnorm.fst.build.clauses import clause_arrays
from textnorm.fst.build.matcher import build_matcher, marked_union, marker, minimal
from textnorm.fst.build.packing import packed, packed_arcs
from textnorm.fst.build.rules import Context, Grammar, Rule
from textnorm.fst.build.scanner import build_scanner, near_edge
from textnorm.fst.build.transducers import Transducers
from textnorm.fst.build.unicode import ANY_SYMBOLS, CHARACTER_CLASS, character_arrays
from textnorm.fst.table import pack_table

MAX_COST = 20_000
_VETO = -1
_Value = TypeVar("_Value")
_HAS_CLASS = minimal(seq(ANY_SYMBOLS, CHARACTER_CLASS, ANY_SYMBOLS)).arcsort()
_MISPLACED_CLASS = {
    True: minimal(seq(ANY_SYMBOLS, one_of(ANY_BYTE, CHARACTER_CLASS), CHARACTER_CLASS, ANY_SYMBOLS)).arcsort(),
    False: minimal(seq(ANY_SYMBOLS, CHARACTER_CLASS, one_of(ANY_BYTE, CHARACTER_CLASS), ANY_SYMBOLS)).arcsort(),
}


class _Distinct(Generic[_Value]):
    """Numbers machines by their content, and builds something from each distinct one, once."""

    def __init__(self, build: Callable[[Fst], _Value]) -> None:
        self.values: list[_Value] = []
        self._build = build
        self._by_content: dict[bytes, int] = {}
        self._by_identity: dict[int, tuple[Piece, int]] = {}

    def number(self, piece: Piece) -> int:
        if id(piece) not in self._by_identity:
            content = text(piece).write_to_string()
            if content not in self._by_content:
                self.values.append(self._build(text(piece)))
                self._by_content[content] = len(self.values) - 1
            self._by_identity[id(piece)] = piece, self._by_content[content]
        return self._by_identity[id(piece)][1]


class _Part(NamedTuple):
    start: int
    shape: int


class _Shape(NamedTuple):
    """What a rule reads, as numbers of acceptors. Many rules differ only in what they write."""

    parts: tuple[int, ...]
    only: int | None

    def acceptor(self, acceptors: Sequence[Fst]) -> Fst:
        whole = minimal(seq(*(acceptors[part] for part in self.parts)))
        return whole if self.only is None else minimal(acceptors[self.only] @ whole)


class _Contexts:
    """All the contexts of one side. Number 0 is the edge of a sentence."""

    def __init__(self, fold: Fst, sentence_edge: Context, *, left: bool) -> None:
        self._left = left
        self._fold = fold
        self._cues = _Distinct(self._checked_cue)
        self._numbers: dict[frozenset[tuple[int, int]], int] = {}
        self._cue_edges: dict[int, Fst] = {}
        self.edges = _Distinct(lambda edge: edge)
        self.edge_of: list[int] = []
        self.number(sentence_edge)

    def __len__(self) -> int:
        return len(self._numbers)

    def number(self, context: Context) -> int:
        cues = [(_checked_cost(cost), self._cues.number(cue)) for cost, cue in context.cues]
        vetoes = [] if context.unless is None else [(_VETO, self._cues.number(context.unless))]
        key = frozenset(cues + vetoes)
        if key not in self._numbers:
            self._numbers[key] = len(self._numbers)
            edge = one_of(self._edge(cue) for _, cue in cues)
            self.edge_of.append(self.edges.number(_canonical(edge)))
        return self._numbers[key]

    def _checked_cue(self, cue: Fst) -> Fst:
        plain = minimal(cue)
        if (plain @ _MISPLACED_CLASS[self._left]).num_states():
            raise GrammarError("a word edge must be the first thing in a left cue, or the last in a right cue.")
        return plain

    def _edge(self, cue: int) -> Fst:
        if cue not in self._cue_edges:
            self._cue_edges[cue] = near_edge(self._cues.values[cue], left=self._left, fold=self._fold)
        return self._cue_edges[cue]

    def arrays(self, name: str) -> dict[str, "array[int]"]:
        uses: list[list[tuple[int, int]]] = [[] for _ in self._cues.values]
        for key, context in self._numbers.items():
            for cost, cue in key:
                uses[cue].append((context, cost))

        def lowest_costs(matched: list[int]) -> Iterable[int]:
            lowest = dict(sorted((use for cue in matched for use in uses[cue]), reverse=True))
            return sorted(context << 16 | cost + 1 for context, cost in lowest.items())

        cues = [pynini.reverse(cue) if self._left else cue for cue in self._cues.values]
        return build_matcher(name, _folded(marked_union(cues), self._fold, len(cues), self._left), lowest_costs)


def equivalence(grammar: Grammar) -> Fst:
    """Reads any text, and writes each equivalent in it either as it is or in its plain form."""
    plain = mapping((other, form) for form, others in grammar.equivalents.items() for other in others)
    return repeat(one_of(ANY_BYTE, plain), 0).arcsort("olabel")


def _folded(automaton: Fst, fold: Fst, markers: int, backwards: bool = False) -> Fst:
    """Lets a marked union read every equivalent too. Doing so once, at the end, is much the cheapest."""
    reader = pynini.reverse(fold).optimize() if backwards else fold
    marked = seq(reader, maybe(CHARACTER_CLASS), one_of(map(marker, range(markers))))
    return minimal(marked.rmepsilon().arcsort("olabel") @ automaton.arcsort())


def compile_grammar(grammar: Grammar, source_hash: str = "", inputs: Sequence[str] = ()) -> bytes:
    """Returns the bytes of a table file. `inputs` names the data files that the hash covers."""
    if not grammar.rules:
        raise GrammarError("the grammar has no rules. Add at least one.")
    fold = equivalence(grammar)
    transducers = Transducers()
    part_shapes = _Distinct(lambda shape: shape)

    def add_part(part: Fst) -> _Part:
        if (part.copy().project("input") @ _HAS_CLASS).num_states():
            raise GrammarError("its body holds a word edge. Move that to a context.")
        plain = _checked_part(packed(part.copy().rmepsilon()))
        return _Part(transducers.add((fold @ plain).optimize()), part_shapes.number(_canonical(plain)))

    parts = _Distinct(add_part)
    before = _Contexts(fold, grammar.sentence_start, left=True)
    after = _Contexts(fold, grammar.sentence_end, left=False)
    rule_fields, part_starts, places = array("I"), array("I"), array("I")
    rules_by_shape: dict[_Shape, list[int]] = {}
    scanned: dict[tuple[int, _Shape, int], None] = {}
    for number, rule in enumerate(grammar.rules):
        try:
            _check_rule(rule, grammar)
            body = [parts.values[parts.number(part)] for part in rule.parts]
            left, right = before.number(rule.before), after.number(rule.after)
        except GrammarError as error:
            raise GrammarError(f"rule {rule.name!r} of class {rule.kind!r}: {error}") from None
        rule_fields.extend([left, right, rule.cost, len(part_starts), len(part_starts) + len(body)])
        part_starts.extend(part.start for part in body)
        places.extend(rule.order.index(index) if rule.order else 0 for index in range(len(body)))
        only = None if rule.only is None else part_shapes.number(_canonical(rule.only))
        shape = _Shape(tuple(part.shape for part in body), only)
        rules_by_shape.setdefault(shape, []).append(number)
        scanned[before.edge_of[left], shape, after.edge_of[right]] = None

    shapes = {shape: shape.acceptor(part_shapes.values) for shape in rules_by_shape}
    rule_lists = list(rules_by_shape.values())
    scanner = build_scanner(
        (before.edges.values[left], fold @ shapes[shape], after.edges.values[right]) for left, shape, right in scanned
    )
    arrays = {
        "context_counts": array("I", [len(before), len(after)]),
        **scanner,
        **build_matcher(
            "bodies",
            _folded(marked_union(list(shapes.values())), fold, len(shapes)),
            lambda matched: sorted(n for m in matched for n in rule_lists[m]),
        ),
        **before.arrays("before"),
        **after.arrays("after"),
        "rules": rule_fields,
        "parts": part_starts,
        "places": places,
        **transducers.arrays(),
        **character_arrays(grammar.spaced),
        **clause_arrays(grammar),
    }
    return pack_table(_header(grammar) | {"source_hash": source_hash, "inputs": list(inputs)}, arrays)


def _header(grammar: Grammar) -> dict[str, Any]:
    return {
        "name": grammar.name,
        "legacy_encoding": grammar.legacy_encoding,
        "number_words": {word: str(value) for word, value in grammar.number_words.items()},
        "first": dict(grammar.first),
        "then": dict(grammar.then),
        "options": {name: list(values) for name, values in grammar.options.items()},
        "subtags": {subtag: dict(options) for subtag, options in grammar.subtags.items()},
        "rules": [[rule.kind, rule.name, rule.keep, dict(rule.when)] for rule in grammar.rules],
    }


def _canonical(machine: Fst) -> Fst:
    """The minimal acceptor of a machine's input, numbered so that equal languages give equal bytes."""
    acceptor = minimal(machine).arcsort()
    result = Fst()
    if not acceptor.num_states():
        return result
    numbers, order = {acceptor.start(): result.add_state()}, [acceptor.start()]
    result.set_start(0)
    for state in order:
        result.set_final(numbers[state], acceptor.final(state))
        for arc in acceptor.arcs(state):
            if arc.nextstate not in numbers:
                numbers[arc.nextstate] = result.add_state()
                order.append(arc.nextstate)
            result.add_arc(numbers[state], pynini.Arc(arc.ilabel, arc.ilabel, 0, numbers[arc.nextstate]))
    return result


def _checked_part(part: Fst) -> Fst:
    if part.connect().start() == pynini.NO_STATE_ID:
        raise GrammarError("a part of its body matches nothing. Check the tables and compositions behind it.")
    # For each state, how many bytes of a character the input and the output may still owe
    steps = list(packed_arcs(part))
    reached, pending = {(0, 0, 0)}, [(0, 0, 0)]
    while pending:
        state, reading, writing = pending.pop()
        for label, output, _, target in steps[state]:
            read = b"" if label == FINAL_LABEL else bytes([label])
            owed = _still_owed(read, reading), _still_owed(output, writing)
            if min(owed) < 0 or (label == FINAL_LABEL and any(owed)):
                raise GrammarError("it reads or writes a line break, or a part of a character. Use whole characters.")
            if label != FINAL_LABEL and (target, *owed) not in reached:
                reached.add((target, *owed))
                pending.append((target, *owed))
    return part


@cache
def _still_owed(data: bytes, owed: int) -> int:
    """The continuation bytes due after `data`, or -1 if it breaks a character or a line."""
    for byte in data:
        if (0x80 <= byte < 0xC0) != (owed > 0) or byte in b"\r\n":
            return -1
        owed = owed - 1 if owed else (byte >= 0xC0) + (byte >= 0xE0) + (byte >= 0xF0)
    return owed


def _checked_cost(cost: int) -> int:
    if not isinstance(cost, int) or not 0 <= cost <= MAX_COST:
        raise GrammarError(f"the cost {cost!r} must be a whole number from 0 to {MAX_COST:,}.")
    return cost


def _check_rule(rule: Rule, grammar: Grammar) -> None:
    _checked_cost(rule.cost)
    parts: Sequence[Piece] = rule.parts
    if not 1 <= len(parts) <= PART_LIMIT:
        raise GrammarError(f"its body must have from 1 to {PART_LIMIT} parts. Join some with seq().")
    if rule.order and sorted(rule.order) != list(range(len(parts))):
        raise GrammarError(f"its order must list each of the parts 0 to {len(parts) - 1} once.")
    if not rule.kind.replace("-", "_").isidentifier() or rule.kind != rule.kind.lower():
        raise GrammarError("its class must be one word in lower case, so that users can name it.")
    for name, value in rule.when.items():
        if value not in grammar.options.get(name, ()):
            raise GrammarError(f"it asks for the option {name}={value}. List that in the grammar's options.")
