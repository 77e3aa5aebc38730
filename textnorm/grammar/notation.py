"""Parses the notation of pattern tables. docs/patterns.md describes it."""

import re
from collections.abc import Callable
from dataclasses import dataclass
from functools import cache

from textnorm.core.errors import GrammarError

_TOKEN = re.compile(
    r"""\s*(?:(?P<text>"[^"]*"|'[^']*')|(?P<list><[^<>]*>)|(?P<features>\[[^]]*])|(?P<times>{\d+(?:,\d*)?}|[?*+])"""
    r"|(?P<range>\d+\.\.\d+)|(?P<number>\d+)|(?P<call>[a-z][a-z-]*)\(|(?P<sign>unless\b|if\b(?!-)|[-|@:(),])"
    r"|(?P<name>[a-z][a-z-]*|[_^$])|(?P<unknown>\S))"
)
_INFIX = ["if", "unless", "|", "-", "@"]  # the loosest first
_ATOMS = ("text", "list", "range", "number", "name")
_TIMES = {"?": "0,1", "*": "0,", "+": "1,"}


@dataclass(frozen=True, eq=False)
class Node:
    """`kind` is an operator, "sequence", "group", or the name of a token."""

    kind: str
    value: str = ""
    children: tuple["Node", ...] = ()


class _Parser:
    def __init__(self, pattern: str) -> None:
        # A spreadsheet doubles the quotes in a cell, which would otherwise read as a run of other texts.
        if any(match["text"] and pattern[match.end() :].startswith('"') for match in _TOKEN.finditer(pattern)):
            raise GrammarError("two quotes meet. Put a space between two texts, or save the table with no quoting.")
        tokens = [(str(match.lastgroup), match[str(match.lastgroup)]) for match in _TOKEN.finditer(pattern)]
        self._rest = [Node("end"), *(Node(value if kind == "sign" else kind, value) for kind, value in tokens[::-1])]

    def take(self, *kinds: str) -> Node | None:
        return self._rest.pop() if self._rest[-1].kind in kinds else None

    def expect(self, what: str, *kinds: str) -> Node:
        if token := self.take(*kinds):
            return token
        found = repr(self._rest[-1].value) if self._rest[-1].value else "the end of the cell"
        raise GrammarError(f"expected {what}, and found {found}. Put literal text in quotes, and close each bracket.")

    def separated(self, separator: str, item: Callable[[], Node]) -> tuple[Node, ...]:
        items = [item()]
        while self.take(separator):
            items.append(item())
        return tuple(items)

    def expression(self, level: int = 0) -> Node:
        if level == len(_INFIX):
            items = [self._crossed()]
            while self._rest[-1].kind in (*_ATOMS, "call", "("):
                items.append(self._crossed())
            return _joined("sequence", tuple(items))
        return _joined(_INFIX[level], self.separated(_INFIX[level], lambda: self.expression(level + 1)))

    def _crossed(self) -> Node:
        first = self._repeated()
        return Node(":", "", (first, self._repeated())) if self.take(":") else first

    def _repeated(self) -> Node:
        node = self._atom()
        while suffix := self.take("times", "features"):
            node = Node(suffix.kind, _TIMES.get(suffix.value, suffix.value[1:-1]), (node,))
        return node

    def _atom(self) -> Node:
        token = self.expect("text, a name or a bracket", *_ATOMS, "call", "(")
        if token.kind in _ATOMS:
            return Node(token.kind, token.value[1:-1]) if token.kind in ("text", "list") else token
        inner = self.separated(",", self.expression) if token.kind == "call" else (self.expression(),)
        self.expect("a closing bracket", ")")
        return Node("name", token.value, inner) if token.kind == "call" else Node("group", "", inner)


def _joined(kind: str, items: tuple[Node, ...]) -> Node:
    return items[0] if len(items) == 1 else Node(kind, "", items)


@cache
def parse(pattern: str) -> Node:
    parser = _Parser(pattern)
    node = parser.expression()
    parser.expect("an operator", "end")
    return node
