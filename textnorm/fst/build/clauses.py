"""Compiles the choices that rules make by their clause. Each pattern becomes a position (Glushkov) automaton."""

from array import array
from collections.abc import Iterable
from itertools import accumulate, chain
from typing import TypeVar

import numpy as np

from textnorm.core.errors import GrammarError
from textnorm.fst._machines import POSITION_LIMIT
from textnorm.fst.build.rules import Grammar
from textnorm.fst.build.tokens import Tokens
from textnorm.fst.build.word_patterns import Words, tagged

_Item = TypeVar("_Item")
_NO_COST = 0xFFFF
_END = 1  # in a set of positions, the bit of the start says that the pattern may end


def positions(pattern: Words, backwards: bool) -> list[tuple[Words, int]]:
    """Returns each position's test and the set of those that may follow it. The first position is the start."""
    tests, follows = [tagged(["edge"])], [0]

    def link(lasts: int, firsts: int) -> None:
        for index in range(lasts.bit_length()):
            follows[index] |= firsts if lasts >> index & 1 else 0

    def visit(node: Words) -> tuple[int, int, bool]:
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


def clause_arrays(grammar: Grammar) -> dict[str, "array[int]"]:
    """Returns nothing for a grammar that reads no clause."""
    by_rule = [rule.before.clause + rule.after.clause for rule in grammar.rules] + [grammar.sentence_end.clause]
    if not any(by_rule):
        return {}
    choices = _numbered(chain(*by_rule))
    options = list(chain(*choices))
    patterns = _numbered((each.pattern, each.is_before) for option in options for each in option.conditions)
    automata = [positions(*each) for each in patterns]
    tokens = Tokens(grammar, (test for test, _ in chain(*automata)))
    tests = _numbered(tokens.passing(test) for test, _ in chain(*automata))
    rows, row_of = _passed_tests(list(tests), tokens.count)
    flat = [
        n for test, follow in chain(*automata) for n in (tests[tokens.passing(test)], *divmod(follow, 1 << 32)[::-1])
    ]
    starts = _starts(map(len, automata))
    conditions = (each for option in options for each in option.conditions)
    return tokens.arrays() | {
        "tagger.tokens": array("I", row_of[: tokens.first_rule]),
        "clauses.rule_rows": array("I", row_of[tokens.first_rule :]),
        "clauses.row_size": array("I", [len(rows[0])]),
        "clauses.passed": array("B", b"".join(rows)),
        # With this padding, any set of positions stays inside the array.
        "clauses.positions": array("I", flat + [0] * 3 * POSITION_LIMIT),
        "clauses.patterns": array("I", [2 * starts[number] + is_before for (_, is_before), number in patterns.items()]),
        "clauses.conditions": array("I", [2 * patterns[each[:2]] + (not each.must_match) for each in conditions]),
        "clauses.condition_starts": _starts(len(option.conditions) for option in options),
        "clauses.costs": array("I", [_NO_COST if option.cost is None else option.cost for option in options]),
        "clauses.row_starts": _starts(map(len, choices)),
        "clauses.choices": array("I", map(choices.__getitem__, chain(*by_rule))),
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
    rows = _numbered(passed)
    return list(rows), list(map(rows.__getitem__, passed))
