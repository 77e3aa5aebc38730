"""Turns patterns into machines, contexts and costs, for one form at a time."""

import re
from collections.abc import Callable, Iterator, Mapping
from functools import cache
from itertools import product
from typing import Any

from textnorm.core.errors import GrammarError, unknown
from textnorm.fst.build import Context, Fst, mapping, text
from textnorm.grammar import costs
from textnorm.grammar.built_in import FUNCTIONS, BuiltInNames, Result
from textnorm.grammar.clauses import ClausePatterns
from textnorm.grammar.cues import Cues, combined, side_by_side
from textnorm.grammar.definitions import SHARED_FOLDER, PatternRow, read_definitions
from textnorm.grammar.features import Features
from textnorm.grammar.language import Language
from textnorm.grammar.notation import Node, parse
from textnorm.grammar.sharing import once

_COST = re.compile(r"([+-]?) *([a-z][a-z-]*|\d+) *")
_TIERS = {"certain": costs.CERTAIN, "specific": costs.SPECIFIC, "usual": costs.USUAL, "last-resort": costs.LAST_RESORT}
_NO_FORM = Features()
_STRUCTURE_READ = {"unit": {"group", "currency"}, "coin": {"currency"}, "abbreviation": {"edge"}}


def _machine(result: Result) -> Fst:
    if isinstance(result, str | Fst):
        return once(text, result)
    return once(mapping, tuple((each, each) if isinstance(each, str) else each for each in result))


@cache
def _range(ends: str) -> Fst:
    """`1..31` accepts numbers, and `01..31` reads two digits and writes the number."""
    low, high = ends.split("..")
    width = len(low) if low.startswith("0") else 0
    return mapping((f"{value:0{width}}", str(value)) for value in range(int(low), int(high) + 1))


class Patterns:
    """A language's pattern tables, laid over the shared ones."""

    def __init__(self, language: Language) -> None:
        self.language, self.built_in = language, BuiltInNames(language)
        self._names, self.families = read_definitions([SHARED_FOLDER, *language.tables.pattern_folders])
        self.clauses = ClausePatterns(language, self.machine, self.cost)
        self._system, self._forms = language.system, language.morphology.forms
        self._grammatical = {"case", "number", "count", *language.features, *language.options}
        self._values: dict[tuple[Node, Features], Cues] = {}
        self._open: set[tuple[str, Features]] = set()

    def machine(self, pattern: str, form: Features = _NO_FORM) -> Fst:
        """Returns what a pattern stands for. The machine is shared, so do not change it in place."""
        return self._value(parse(pattern), form).machine

    def context(self, pattern: str, form: Features = _NO_FORM) -> Context | None:
        """Returns the context that a pattern stands for, or None if it can never hold."""
        return self._value(parse(pattern or '""'), form).context

    def cost(self, cell: str, form: Features = _NO_FORM) -> int:
        if _COST.sub("", cell):
            raise GrammarError(f"cannot read the cost {cell!r}. Write numbers and names, with + or - between them.")
        return sum(self._named_cost(name, form) * (-1 if sign == "-" else 1) for sign, name in _COST.findall(cell))

    def _named_cost(self, name: str, form: Features) -> int:
        if name in self._names:
            return sum(self._of_rows(name, form, lambda row: self.cost(row.cells["cost"], form)))
        if name in ("case-rank", "agreement-rank"):
            forms = self._system.forms("case" if name == "case-rank" else " ".join(reversed(self._system.inherent)))
            return next(rank for rank, each in enumerate(forms) if each.agrees(form))
        if not name.isdecimal() and name not in _TIERS:
            named = [each for each, rows in self._names.items() if not rows[0].cells["pattern"]]
            raise GrammarError(str(unknown("cost", name, [*_TIERS, *named])))
        return int(_TIERS.get(name, name))

    def bodies(self, pattern: str, form: Features) -> Iterator[list[list[Fst]]]:
        """Yields the parts that each item of a sequence stands for. A name with several rows gives several bodies."""
        node = parse(pattern)
        choices = []
        for item in node.children if node.kind == "sequence" else [node]:
            choices.append(self._parts(item, form))
            if not choices[-1]:
                return
        yield from map(list, product(*choices))

    def _parts(self, node: Node, form: Features) -> list[list[Fst]]:
        """A name's parts are kept apart, so that the table stores a large one once for all its rules."""
        if node.kind == "features" and len(forms := self._forms(node.value, form)) == 1:
            return self._parts(node.children[0], forms[0])
        if self._is_defined(node):
            by_row = self._of_rows(node.value, form, lambda row: list(self.bodies(row.cells["pattern"], form)))
            return [[part for item in body for part in item] for bodies in by_row for body in bodies]
        machine = self._value(node, form).machine
        return [[machine]] if machine.num_states() else []

    def _is_defined(self, node: Node) -> bool:
        name = node.value
        return node.kind == "name" and not node.children and name in self._names and name not in self.language.machines

    def _of_rows(self, name: str, form: Features, evaluate: Callable[[PatternRow], Any]) -> list[Any]:
        if (name, form) in self._open:
            raise GrammarError(f"{name!r} is defined by itself. Write {name}+ as the name to add a row to it.")
        self._open.add((name, form))
        results = []
        try:
            for row in self._names[name]:
                with row.named_in_errors():
                    if self._system.fits(form, row.cells["for"]):
                        results.append(evaluate(row))
        finally:
            self._open.remove((name, form))
        return results

    def _value(self, node: Node, form: Features) -> Cues:
        # Forms that differ only in what the pattern cannot see share one value.
        key = node, form.only(self._features_read(node))
        if key not in self._values:
            self._values[key] = self._evaluated(*key)
        return self._values[key]

    @cache  # noqa: B019 - the patterns live as long as the process
    def _features_read(self, start: Node) -> set[str]:
        found: set[str] = set()
        nodes, seen = [start], {start}
        for node in nodes:
            inner = list(node.children)
            if node.kind == "if":
                found |= {name for each in inner[1:] for name in self.clauses.features_read(each)}
                del inner[1:]
            if self._is_defined(node):
                for row in self._names[node.value]:
                    with row.named_in_errors():
                        found |= self._system.named_in(row.cells["for"])
                        inner.append(parse(row.cells["pattern"] or '""'))
                        inner += map(parse, self._names.keys() & re.findall(r"[a-z][a-z-]*", row.cells["cost"]))
                        found |= self._grammatical if row.cells["cost"] else set()
            elif node.kind == "name" and callable(self.built_in.by_name.get(node.value)):
                found |= self._grammatical | _STRUCTURE_READ.get(node.value, set())
            elif "{" in node.value or (node.kind == "features" and "counted" in node.value):
                found |= self._grammatical
            nodes += [each for each in inner if each not in seen]
            seen.update(inner)
        return found

    def _evaluated(self, node: Node, form: Features) -> Cues:
        if self._is_defined(node):
            return side_by_side(self._of_rows(node.value, form, lambda row: self._row(row.cells, form)))
        if node.kind == "if":
            value = self._value(node.children[0], form)
            choices = (self.clauses.choice(each, form) for each in node.children[1:])
            return value._replace(clause=(*value.clause, *choices))
        if node.kind == "features":
            return combined("|", [self._value(node.children[0], each) for each in self._forms(node.value, form)])
        if node.kind in ("name", "text", "list", "range", "number"):
            result = self._atom(node, form)
            if isinstance(result, Context):
                return Cues.of(result.cues, [] if result.unless is None else [result.unless])
            return Cues.of([(0, _machine(result))])
        operands = [self._value(child, form) for child in node.children]
        return operands[0].repeated(node.value) if node.kind == "times" else combined(node.kind, operands)

    def _row(self, cells: Mapping[str, str], form: Features) -> Cues:
        value, extra = self._value(parse(cells["pattern"]), form), self.cost(cells["cost"], form)
        return value._replace(cues=tuple((cost + extra, machine) for cost, machine in value.cues))

    def _atom(self, node: Node, form: Features) -> Result | Context:
        if node.kind == "range":
            return _range(node.value)
        if node.kind == "list":
            return [self.language.morphology.inflect(word, form).replace("_", " ") for word in node.value.split()]
        if node.kind != "name":
            return self.language.morphology.inflect(node.value, form)
        arguments = [self._argument(child, form) for child in node.children]
        own = self.built_in.by_name.get(node.value)
        found = FUNCTIONS.get(node.value) if own is None else own
        if found is None:
            raise GrammarError(f"{node.value!r} is not defined. Put it in quotes if it is text, or add a row for it.")
        if not callable(found):
            if arguments:
                raise GrammarError(f"{node.value!r} takes no arguments. Put a space before the bracket.")
            return found
        try:
            return once(found, *arguments) if own is None else found(form, *arguments)
        except TypeError as error:
            raise GrammarError(f"{node.value!r} does not take these arguments ({error}). Correct them.") from None

    def _argument(self, node: Node, form: Features) -> Fst | str | int:
        if node.kind == "text":
            return self.language.morphology.inflect(node.value, form)
        return int(node.value) if node.kind == "number" else self._value(node, form).machine


@cache
def patterns_of(language: Language) -> Patterns:
    return Patterns(language)
