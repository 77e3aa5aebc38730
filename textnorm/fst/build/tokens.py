"""Numbers the tokens that a grammar's clauses can tell apart, and lays out the tree that finds a word's token."""

import unicodedata
from array import array
from collections import defaultdict
from collections.abc import Iterable, Sequence
from functools import cache, reduce
from operator import and_, or_

from textnorm.core.errors import GrammarError
from textnorm.core.words import LETTER
from textnorm.fst.build.rules import Grammar
from textnorm.fst.build.tagger import NAMES, WORD_START, Label, SuffixTree
from textnorm.fst.build.unicode import matching
from textnorm.fst.build.word_patterns import WordPattern

# In the order of the kinds in _machines.pxd. A later kind wins.
_KINDS = "sign", " ", LETTER, r"[\p{Lu}\p{Lt}]", r"[\p{M}\p{Cf}]", r"\p{Nd}", r"[\n\r\t]"
_SHAPES = ["word"], ["word", "capital"], ["word", "capital", "capitals"]
_SYMBOLS = 256
_PLANE = 0x10000
# A node's readings in lower case and with a capital, and the numbers of the lists that hold its word
_Class = tuple[Label, Label, frozenset[int]]


class Tokens:
    """Tokens are numbered as in _machines.pxd, and the rules come last. A set of them is the bits of a number."""

    def __init__(self, grammar: Grammar, tests: Iterable[WordPattern]) -> None:
        self._grammar = grammar
        leaves = [each for each in _with_parts(tests) if not each.parts]
        self._lists = {each: number for number, each in enumerate(each for each in leaves if each.kind == "listed")}
        # The decoder takes the first prefix that fits, so the longest comes first.
        prefixes = {prefix for each in leaves if each.kind == "prefixed" for prefix in each.wanted}
        self._prefixes = sorted(prefixes, key=lambda prefix: (-len(prefix), prefix))
        lists_of: dict[str, set[int]] = defaultdict(set)
        for each, number in self._lists.items():
            for word in each.wanted:
                lists_of[word].add(number)
        words = {word: frozenset(lists) for word, lists in lists_of.items() if word[-1].isalpha()}
        self._letters, self._child_starts, classes = _merged(grammar, words)
        self._classes = {each: number for number, each in enumerate(dict.fromkeys(classes))}
        self._labels = array("I", map(self._classes.__getitem__, classes))
        signs = sorted(lists_of.keys() - words.keys())
        marks = {others[0][-1] for plain, others in grammar.equivalents.items() if plain.isalpha() and others}
        named = sorted({*self._letters, *"".join(prefixes), *signs, *marks} - {WORD_START})
        if len(named) > _SYMBOLS - 2:
            raise GrammarError(f"its tagger and clauses use over {_SYMBOLS - 2} letters and signs. Use fewer.")
        self._symbols = {each: number for number, each in enumerate(["", WORD_START, *named])}

        self._having: dict[object, list[int]] = defaultdict(list)
        self.count = 0
        self._add(["edge"])
        self._add(["number"])
        for sign in [*self._symbols, *[""] * (_SYMBOLS - len(self._symbols))]:
            for spaced in [], ["spaced"]:
                self._add(["sign", *spaced], lists_of[sign] if sign in signs else ())
        for small, capital, lists in self._classes:
            for prefix in ["", *self._prefixes]:
                for shape in _SHAPES:
                    self._add([*shape, *(capital if "capital" in shape else small)], lists, prefix)
        self.first_rule = self.count
        for rule in grammar.rules:
            self._add([" ".join(["match", rule.kind, *sorted(rule.tags)])])

    def _add(self, readings: Sequence[str], lists: Iterable[int] = (), prefix: str = "") -> None:
        for key in *readings, *lists, (prefix,):
            self._having[key].append(self.count)
        self.count += 1

    @cache  # noqa: B019 - the tokens live as long as the compilation
    def _bits(self, key: object) -> int:
        flags = bytearray(b"0" * self.count)
        for token in self._having.get(key, ()):
            flags[-1 - token] = ord("1")
        return int(flags, 2)

    @cache  # noqa: B019
    def passing(self, test: WordPattern) -> int:
        if test.kind == "tagged":
            readings = (key for key in self._having if isinstance(key, str))
            fitting = (key for key in readings if test.wanted & (tags := set(key.split())) and not test.refused & tags)
            return reduce(or_, map(self._bits, fitting), 0)
        if test.kind == "listed":
            return self._bits(self._lists[test])
        if test.kind == "prefixed":
            return reduce(or_, (self._bits((each,)) for each in self._prefixes if each.startswith(min(test.wanted))))
        parts = list(map(self.passing, test.parts))
        if test.kind == "but":
            return parts[0] & ~reduce(or_, parts[1:])
        return reduce(and_, parts) if test.kind == "all of" else reduce(or_, parts, 0)

    def arrays(self) -> dict[str, "array[int]"]:
        symbol = self._symbols.__getitem__
        characters = array("H", [self._symbols.get(chr(code).lower(), 0) for code in range(_PLANE)])
        characters[ord(WORD_START)] = 0
        for kind, pattern in enumerate(_KINDS[1:], 1):
            for code in map(ord, matching(pattern, _PLANE)):
                characters[code] = kind << 8 | characters[code] & 0xFF
        composed = array("I")
        for plain, others in self._grammar.equivalents.items():
            for other in others:
                if len(other) == len(plain) == 1 and ord(other) < _PLANE:
                    characters[ord(other)] = characters[ord(plain)]
                elif other == unicodedata.normalize("NFD", plain) and {*other, plain} <= self._symbols.keys():
                    composed.append(symbol(other[-1]) << 16 | symbol(other[0]) << 8 | symbol(plain))
        ends = [len("".join(self._prefixes[:count])) for count in range(len(self._prefixes) + 1)]
        return {
            "tagger.characters": characters,
            "tagger.composed": composed,
            "tagger.prefixes": array("B", map(symbol, "".join(self._prefixes))),
            "tagger.prefix_starts": array("I", ends),
            "tagger.symbols": array("B", map(symbol, self._letters)),
            "tagger.child_starts": self._child_starts,
            "tagger.labels": self._labels,
        }


def _with_parts(patterns: Iterable[WordPattern]) -> list[WordPattern]:
    found = dict.fromkeys(patterns)
    pending = list(found)
    for each in pending:
        pending += [part for part in each.parts if part not in found]
        found.update(dict.fromkeys(each.parts))
    return list(found)


def _merged(grammar: Grammar, words: dict[str, frozenset[int]]) -> tuple[list[str], "array[int]", list[_Class]]:
    """Returns the letter, first child and class of each node of one tree, for all the tagger's and the listed words."""
    trees = grammar.tagger.trees if grammar.tagger else {}
    letters, child_starts, classes = [WORD_START], array("I"), []
    pending = [(list(trees.values()), sorted(words), 0, frozenset[int]())]
    for nodes, inside, depth, inherited in pending:
        readings = {name: node.label for name, node in zip(trees, nodes, strict=True)}
        names = readings.pop(NAMES, ())
        common = sum(readings.values(), ())
        lists = inherited.union(*(words[word] for word in inside if len(word) == depth))
        classes.append((common, common + names, lists))
        groups: dict[str, list[str]] = {letter: [] for node in nodes for letter in node.children}
        for word in inside:
            if len(word) > depth:
                groups.setdefault(word[-1 - depth], []).append(word)
        child_starts.append(len(letters))
        # The decoder tries children in order, and the one with the most branches is likely the commonest.
        branches = {
            letter: sum(len(node.children[letter].children) for node in nodes if letter in node.children)
            for letter in groups
        }
        for letter, group in sorted(groups.items(), key=lambda item: (-branches[item[0]], item[0])):
            letters.append(letter)
            children = [node.children.get(letter) or SuffixTree(node.label, {}) for node in nodes]
            pending.append((children, group, depth + 1, lists))
    child_starts.append(len(letters))
    return letters, child_starts, classes
