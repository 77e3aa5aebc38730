"""Turns the tables in the folders `clauses` into choices, for one form at a time. docs/clauses.md describes them."""

import re
from collections.abc import Callable, Iterator
from functools import cache, cached_property

from textnorm.core.errors import GrammarError
from textnorm.fst.build import Fst, inputs
from textnorm.fst.build import word_patterns as words
from textnorm.fst.build.clauses import positions
from textnorm.fst.build.tagger import RARE, Tagger
from textnorm.fst.build.word_patterns import EMPTY, NOTHING, Choice, Condition, Option, WordPattern
from textnorm.grammar.definitions import SHARED_FOLDER, PatternRow, read_definitions
from textnorm.grammar.features import Features
from textnorm.grammar.language import Language
from textnorm.grammar.notation import Node, parse

COLUMNS = ("name", "for", "pattern", "before", "after", "prefers", "cost")
_TOKEN = re.compile(r"[^\W\d_]+|\S")
_NEVER = "never"
_LISTS = ("words", "list", "lemmas", "noun", "table", "number-word")
_OPERATORS: dict[str, Callable[..., WordPattern]] = {"-": words.but, "@": words.all_of}


class ClausePatterns:
    """`machine` and `cost` evaluate a cell of the language's other patterns, which give the word lists and costs."""

    def __init__(
        self, language: Language, machine: Callable[[str, Features], Fst], cost: Callable[[str, Features], int]
    ) -> None:
        self._language, self._system, self._machine, self._cost = language, language.system, machine, cost
        self._folders = [folder.parent for folder in (SHARED_FOLDER, *language.tables.pattern_folders)]
        self._agreeing = ["number", *language.features]
        self._choices: dict[Choice, Choice] = {}
        self._open: list[str] = []

    @cached_property
    def _names(self) -> dict[str, list[PatternRow]]:
        return read_definitions([folder / "clauses" for folder in self._folders], COLUMNS).names

    @cached_property
    def tagger(self) -> Tagger | None:
        """The language's own tagger, or that of the language which it is a variety of."""
        for folder in reversed(self._folders[1:]):
            try:
                return Tagger.load(folder / "tables" / "tagger.json")
            except FileNotFoundError:
                continue
        return None

    @cache  # noqa: B019 - the patterns live as long as the process
    def features_read(self, node: Node) -> frozenset[str]:
        found = {*self._agreeing, "count"}
        for row in self._rows(node.value) if node.kind == "name" and not node.children else ():
            with row.named_in_errors():
                found |= self._system.named_in(row.cells["for"]) | self._system.named_in(row.cells["prefers"])
                cells = filter(None, map(row.cells.get, ("pattern", "before", "after")))
                found = found.union(*map(self.features_read, map(parse, cells)))
        return frozenset(found.union(*map(self.features_read, node.children)))

    def _rows(self, name: str) -> Iterator[PatternRow]:
        if name in self._open:
            raise GrammarError(f"{name!r} is defined by itself. Write {name}+ as the name to add a row to it.")
        self._open.append(name)
        try:
            yield from self._names.get(name, ())
        finally:
            self._open.remove(name)

    def choice(self, node: Node, form: Features) -> Choice:
        """Returns the choice that a name stands for. Equal choices are one object."""
        found = self._options(node, form.only(self.features_read(node)))
        return self._choices.setdefault(found, found)

    @cache  # noqa: B019
    def _options(self, node: Node, form: Features) -> Choice:
        if node.kind == "features":
            return sum((self.choice(node.children[0], each) for each in self._forms(node, form)), ())
        if node.kind != "name" or node.value not in self._names:
            raise GrammarError(f"{node.value!r} is no choice. Add its rows to a table in the folder 'clauses'.")
        options: list[Option] = []
        for row in self._names[node.value]:
            with row.named_in_errors():
                if self._system.fits(form, row.cells["for"]):
                    options += self._of_row(row.cells, form)
        # Nothing after an option with no conditions is ever tried.
        last = next((index for index, each in enumerate(options) if not each.conditions), len(options))
        return tuple(options[: last + 1])

    def _of_row(self, cells: dict[str, str], form: Features) -> Iterator[Option]:
        cost = None if cells["cost"] == _NEVER else self._cost(cells["cost"], form)
        prefers = cells["prefers"]
        if cells["pattern"]:
            own = self._conditions(cells, form)
            for conditions, more in self.choice(parse(cells["pattern"]), form) if own is not None else ():
                yield Option((*(own or ()), *conditions), None if None in (cost, more) else (cost or 0) + (more or 0))
            return
        tried = [(form, 0 if prefers and self._system.fits(form, prefers) else cost)]
        if prefers in ("agreement", *self._system.values):
            tried = [(form, 0), *((each, cost) for each in self._system.forms(prefers, form) if each != form)]
        for each, price in tried:
            if (found := self._conditions(cells, each)) is not None:
                yield Option(found, price)

    def _conditions(self, cells: dict[str, str], form: Features) -> tuple[Condition, ...] | None:
        """Returns None if they can never hold."""
        found = []
        for side in "after", "before":
            node = parse(cells[side] or '""')
            wanted, *refused = node.children if node.kind == "unless" else [node]
            parts = [
                (self._in_form(each, form), True) for each in (wanted.children if wanted.kind == "@" else [wanted])
            ]
            # Each option of a refusal is a condition of its own, so that rows share them and they stay short.
            parts += [(option, False) for each in refused for option in words.options(self._in_form(each, form))]
            for pattern, must_match in parts:
                if pattern is (NOTHING if must_match else EMPTY):
                    return None
                if pattern not in (NOTHING, EMPTY):
                    _checked(pattern)
                    found.append(Condition(pattern, side == "before", must_match))
        return tuple(found)

    def _forms(self, node: Node, form: Features) -> list[Features]:
        return self._language.morphology.forms(node.value, form)

    def _in_form(self, node: Node, form: Features) -> WordPattern:
        return self._words(node, form.only(self.features_read(node)))

    @cache  # noqa: B019
    def _words(self, node: Node, form: Features) -> WordPattern:
        def inner(child: Node, each: Features = form) -> WordPattern:
            return self._in_form(child, each)

        if node.kind == "name" and not node.children and node.value in self._names:
            found = []
            for row in self._names[node.value]:
                with row.named_in_errors():
                    fits = self._system.fits(form, row.cells["for"])
                    found += [inner(parse(row.cells["pattern"]))] if fits else []
            return words.either(found)
        if node.kind == "name" and node.value == "ends" and len(node.children) == 1:
            return words.endings(inner(node.children[0]))
        if node.kind == "name":
            return self._built_in(node, form)
        if node.kind in ("text", "list"):
            entries = [node.value] if node.kind == "text" else [each.replace("_", " ") for each in node.value.split()]
            return _phrases([self._language.morphology.inflect(each, form) for each in entries])
        if node.kind == "features":
            return words.either(inner(node.children[0], each) for each in self._forms(node, form))
        parts = list(map(inner, node.children))
        if node.kind == "times":
            least, most = node.value.split(",") if "," in node.value else (node.value, node.value)
            return words.repeated(parts[0], int(least), int(most) if most else None)
        if node.kind in ("sequence", "group", "|"):
            return words.sequence(parts) if node.kind == "sequence" else words.either(parts)
        if node.kind not in _OPERATORS:
            raise GrammarError(f"{node.value or node.kind!r} cannot stand here. docs/clauses.md lists what can.")
        return _OPERATORS[node.kind](*parts)

    def _built_in(self, node: Node, form: Features) -> WordPattern:
        arguments = [each.value for each in node.children]
        if node.value in ("is", "may-be"):
            values = self._system.values
            others = [each for name in self._agreeing if name in form for each in values[name] if each != form[name]]
            return words.tagged(arguments, others + [RARE] * (node.value == "is"))
        if node.value == "starts" and len(arguments) == 1:
            return words.prefixed(arguments[0])
        if node.value == "nothing":
            return NOTHING
        if node.value not in (*_LISTS, *self._language.machines):
            raise GrammarError(f"{node.value!r} is not defined. Put it in quotes if it is a word, or add a row for it.")
        call = f"{node.value}({', '.join(f'{each!r}' for each in arguments)})" if arguments else node.value
        return _listed_in(self._machine(call, form))


@cache
def _checked(pattern: WordPattern) -> None:
    """Tries the limit on its size now, while the row can still be named."""
    positions(pattern, backwards=False)


_lists: dict[int, WordPattern] = {}


def _listed_in(machine: Fst) -> WordPattern:
    if id(machine) not in _lists:
        _lists[id(machine)] = _phrases(list(inputs(machine).paths().istrings()))
    return _lists[id(machine)]


def _phrases(entries: list[str]) -> WordPattern:
    parts = [_TOKEN.findall(each) for each in sorted({each.lower() for each in entries})]
    several = (words.sequence(words.listed([word]) for word in each) for each in parts if len(each) != 1)
    return words.either([words.listed(each[0] for each in parts if len(each) == 1), *several])
