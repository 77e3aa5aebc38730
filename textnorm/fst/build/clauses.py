"""Compiles the choices that rules make by their clause. Each pattern becomes a position (Glushkov) automaton."""

from array import array
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from functools import reduce
from itertools import accumulate, chain, groupby
from operator import or_
from typing import TypeAlias, TypeVar

import numpy as np

from textnorm.core.errors import GrammarError
from textnorm.fst._machines import BLOCK_LIMIT, POSITION_LIMIT
from textnorm.fst.build.rules import Grammar
from textnorm.fst.build.tokens import Tokens
from textnorm.fst.build.word_patterns import Choice, WordPattern, tagged

_Item = TypeVar("_Item")
_Automaton: TypeAlias = tuple[tuple[int, int], ...]  # each position's test, and the set that may follow it
_Rows: TypeAlias = tuple[tuple[int, ...], ...]  # each row's conditions
_NO_COST = 0xFFFF
_END = 1  # in a set of positions, the bit of the start says that the pattern may end


def positions(pattern: WordPattern, backwards: bool) -> list[tuple[WordPattern, int]]:
    """Returns each position's test and the set of those that may follow it. The first position is the start."""
    tests, follows = [tagged(["edge"])], [0]

    def link(lasts: int, firsts: int) -> None:
        for index in range(lasts.bit_length()):
            follows[index] |= firsts if lasts >> index & 1 else 0

    def visit(node: WordPattern) -> tuple[int, int, bool]:
        """Returns a node's first and last positions, and whether it may be empty."""
        if node.is_test:
            tests.append(node)
            follows.append(0)
            return 1 << len(tests) - 1, 1 << len(tests) - 1, False
        first, last, empty = 0, 0, node.kind == "sequence"
        for head, tail, skippable in map(visit, reversed(node.parts) if backwards else node.parts):
            if node.kind == "sequence":
                link(last, head)
                first, last, empty = first | head * empty, tail | last * skippable, empty and skippable
            else:
                first, last, empty = first | head, last | tail, empty or skippable
        if node.kind == "loop":
            link(last, first)
        return first, last, empty

    first, last, empty = visit(pattern)
    if len(tests) > POSITION_LIMIT:
        raise GrammarError(f"a pattern has over {POSITION_LIMIT - 1} words once its names are written out. Split it.")
    link(last, _END)
    follows[0] = first | empty
    return list(zip(tests, follows, strict=True))


def _reduced(automaton: _Automaton) -> _Automaton:
    """Returns a smaller automaton for the same choice of texts, so that patterns which differ only in wording meet."""
    # The decoder stops at the first end, so nothing after one is ever read.
    states = [(test, _END if follow & _END else follow) for test, follow in automaton]
    while True:
        numbers, order = {0: 0}, [0]
        first_like: dict[tuple[int, int], int] = {}
        for position in order:
            for each in _members(states[position][1] & ~_END):
                if each not in numbers and states[each][0]:
                    numbers[each] = first_like.setdefault(states[each], len(order))
                    order += [each] * (numbers[each] == len(order))
        follows = ({numbers[each] for each in _members(states[position][1]) if each in numbers} for position in order)
        merged = [(states[each][0], sum(1 << n for n in follow)) for each, follow in zip(order, follows, strict=True)]
        if merged == states:
            return tuple(merged)
        states = merged


def _members(bits: int) -> Iterator[int]:
    return (index for index in range(bits.bit_length()) if bits >> index & 1)


def _cut(choices: Sequence[_Rows]) -> list[list[_Rows]]:
    """Cuts choices into blocks of rows that always occur together. A block is then tried once for all of them."""
    users = defaultdict(set)
    for number, rows in enumerate(choices):
        for row in rows:
            users[row].add(number)
    runs = ([tuple(run) for _, run in groupby(rows, users.__getitem__)] for rows in choices)
    return [[run[at : at + BLOCK_LIMIT] for run in each for at in range(0, len(run), BLOCK_LIMIT)] for each in runs]


def _first_tests(
    rows: Iterable[tuple[int, ...]], patterns: Sequence[tuple[_Automaton, bool]], tests: Sequence[int], everything: int
) -> Iterator[int]:
    """Yields for each row the tokens that it allows nearest on the right, and then on the left."""
    for row in rows:
        allowed = [everything, everything]
        for automaton, is_before in (patterns[each // 2] for each in row if each % 2 == 0):
            if not automaton[0][1] & _END:
                allowed[is_before] &= reduce(or_, (tests[automaton[each][0]] for each in _members(automaton[0][1])), 0)
        yield from allowed


def clause_arrays(grammar: Grammar) -> dict[str, "array[int]"]:
    """Returns nothing for a grammar that reads no clause."""
    # The noun on the right rules out the most forms, so it is asked first.
    by_rule = [rule.after.clause + rule.before.clause for rule in grammar.rules] + [grammar.sentence_end.clause]
    if not any(by_rule):
        return {}
    written = _numbered(chain(*by_rule))
    sided = _numbered(each[:2] for option in chain(*written) for each in option.conditions)
    automata = [positions(*each) for each in sided]
    tokens = Tokens(grammar, (test for test, _ in chain(*automata)))
    # Test 0 passes no token.
    tests = _numbered([0, *(tokens.passing(test) for test, _ in chain(*automata))])
    compiled = {
        each: (_reduced(tuple((tests[tokens.passing(test)], follow) for test, follow in automaton)), each[1])
        for each, automaton in zip(sided, automata, strict=True)
    }
    patterns = _numbered(compiled.values())

    def priced(choice: Choice) -> tuple[_Rows, tuple[int, ...]]:
        costs: dict[tuple[int, ...], int] = {}
        for conditions, cost in choice:
            row = dict.fromkeys(2 * patterns[compiled[each[:2]]] + (not each.must_match) for each in conditions)
            costs.setdefault(tuple(row), _NO_COST if cost is None else cost)
        return tuple(costs), tuple(costs.values())

    prices = list(map(priced, written))
    choices = _numbered(prices)
    cuts = _cut([rows for rows, _ in choices])
    blocks = _numbered(chain(*cuts))
    passed, class_of = _passed_tests(list(tests), tokens.count)
    allowed = list(_first_tests(chain(*blocks), list(patterns), list(tests), (1 << tokens.count) - 1))
    sides = [_passed_tests(allowed[side::2], tokens.count) for side in (0, 1)]
    examples = dict(zip(class_of, range(tokens.count), strict=True))
    # Whole words of 32 bits, and one more, so that any block can be read as two of them.
    size = 4 * (len(allowed) // 64 + 2)
    by_class = [
        sets[numbers[examples[each]]].ljust(size, b"\0") for each in range(len(passed)) for sets, numbers in sides
    ]
    row_sets = _numbered(by_class)
    states = [each for automaton, _ in patterns for each in automaton]
    flat = [n for test, follow in states for n in (test, *divmod(follow, 1 << 32)[::-1])]
    starts = _starts(len(automaton) for automaton, _ in patterns)
    return tokens.arrays() | {
        "tagger.tokens": array("I", class_of[: tokens.first_rule]),
        "clauses.rule_classes": array("I", class_of[tokens.first_rule :]),
        "clauses.class_size": array("I", [len(passed[0])]),
        "clauses.passed": array("B", b"".join(passed)),
        # With this padding, any set of positions stays inside the array.
        "clauses.positions": array("I", flat + [0] * 3 * POSITION_LIMIT),
        "clauses.patterns": array("I", [2 * starts[number] + is_before for (_, is_before), number in patterns.items()]),
        "clauses.conditions": array("I", chain(*chain(*blocks))),
        "clauses.condition_starts": _starts(map(len, chain(*blocks))),
        "clauses.nearest": array("I", map(row_sets.__getitem__, by_class)),
        "clauses.row_sets": array("I", np.frombuffer(b"".join(row_sets), "<u4").tolist()),
        "clauses.row_starts": _starts(map(len, blocks)),
        "clauses.blocks": array("I", map(blocks.__getitem__, chain(*cuts))),
        "clauses.block_starts": _starts(map(len, cuts)),
        "clauses.costs": array("I", [cost for _, costs in choices for cost in costs]),
        "clauses.cost_starts": _starts(len(costs) for _, costs in choices),
        "clauses.choices": array("I", [choices[prices[written[choice]]] for choice in chain(*by_rule)]),
        "clauses.choice_starts": _starts(map(len, by_rule)),
    }


def _numbered(items: Iterable[_Item]) -> dict[_Item, int]:
    return {item: number for number, item in enumerate(dict.fromkeys(items))}


def _starts(sizes: Iterable[int]) -> "array[int]":
    return array("I", accumulate(sizes, initial=0))


def _passed_tests(tests: list[int], tokens: int) -> tuple[list[bytes], list[int]]:
    """Returns the distinct sets of tests that a token passes, and the number of each token's set."""
    packed = np.array([np.frombuffer(each.to_bytes(tokens // 8 + 1, "little"), np.uint8) for each in tests])
    by_token = np.unpackbits(packed, axis=1, count=tokens, bitorder="little").T
    passed = [row.tobytes() for row in np.packbits(by_token, axis=1, bitorder="little")]
    distinct = _numbered(passed)
    return list(distinct), list(map(distinct.__getitem__, passed))
