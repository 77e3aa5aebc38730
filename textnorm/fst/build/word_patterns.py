"""Regular patterns over the tokens of a clause: words, numbers, signs and earlier matches."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cache
from typing import NamedTuple, TypeAlias

from textnorm.core.errors import GrammarError
from textnorm.fst.build.tagger import WORD_START

_TESTS = ("tagged", "listed", "prefixed", "any of", "all of", "but")
_ONLY_WORDS = "'-' and '@' compare single words here. Use 'unless' or '@' on the whole cell instead."


@dataclass(frozen=True, eq=False)
class WordPattern:
    """A pattern. Make one with the functions below, which return the same object for equal patterns."""

    kind: str
    parts: tuple["WordPattern", ...]
    wanted: frozenset[str]
    refused: frozenset[str]

    @property
    def is_test(self) -> bool:
        """Whether the pattern reads exactly one token."""
        return self.kind in _TESTS


class Condition(NamedTuple):
    """A pattern that ends at the match or starts at it, and whether it must match or fail."""

    pattern: WordPattern
    is_before: bool
    must_match: bool = True


class Option(NamedTuple):
    conditions: tuple[Condition, ...]
    cost: int | None


# The first option whose conditions all hold gives the cost. If there is none, or its cost is None, the rule stops.
Choice: TypeAlias = tuple[Option, ...]


@cache
def _made(
    kind: str, *parts: WordPattern, wanted: frozenset[str] = frozenset(), refused: frozenset[str] = frozenset()
) -> WordPattern:
    return WordPattern(kind, parts, wanted, refused)


NOTHING, EMPTY = _made("any of"), _made("sequence")


def tagged(wanted: Iterable[str], refused: Iterable[str] = ()) -> WordPattern:
    """A token with a reading that has one of the wanted tags and none of the refused ones."""
    return _made("tagged", wanted=frozenset(wanted), refused=frozenset(refused))


def listed(words: Iterable[str]) -> WordPattern:
    """One of these words or signs, with or without capitals."""
    wanted = frozenset(WORD_START + word if word.isalpha() else word for word in map(str.lower, words))
    return _made("listed", wanted=wanted) if wanted else NOTHING


def endings(words: WordPattern) -> WordPattern:
    """Any word that ends in one of the listed words."""
    if words.kind not in ("listed", "any of"):
        raise GrammarError("'ends' takes lists of single words. List the endings, or name a table of them.")
    own = frozenset(word.removeprefix(WORD_START) for word in words.wanted)
    return _made("listed", wanted=own) if own else either(map(endings, words.parts))


def prefixed(prefix: str) -> WordPattern:
    return _made("prefixed", wanted=frozenset([prefix.lower()]))


def either(options: Iterable[WordPattern]) -> WordPattern:
    distinct = [each for each in dict.fromkeys(options) if each is not NOTHING]
    tests = [each for each in distinct if each.is_test]
    # One test for many tokens keeps the automaton small.
    if len(tests) > 1:
        distinct = [_made("any of", *tests), *(each for each in distinct if not each.is_test)]
    return distinct[0] if len(distinct) == 1 else _made("either", *distinct) if distinct else NOTHING


def options(pattern: WordPattern) -> list[WordPattern]:
    return [each for part in pattern.parts for each in options(part)] if pattern.kind == "either" else [pattern]


def sequence(items: Iterable[WordPattern]) -> WordPattern:
    parts = [each for each in items if each is not EMPTY]
    return NOTHING if NOTHING in parts else parts[0] if len(parts) == 1 else _made("sequence", *parts)


def repeated(item: WordPattern, least: int, most: int | None) -> WordPattern:
    loop = item if item in (NOTHING, EMPTY) else _made("loop", item)
    if most is None:
        return sequence([*[item] * (least - 1), loop]) if least else either([loop, EMPTY])
    return sequence([*[item] * least, *[either([item, EMPTY])] * (most - least)])


def all_of(*parts: WordPattern) -> WordPattern:
    """A single word that passes all of the parts."""
    singles, phrases = zip(*map(_split, parts), strict=True)
    if NOTHING not in phrases:
        raise GrammarError(_ONLY_WORDS)
    return NOTHING if NOTHING in singles else _made("all of", *singles)


def but(first: WordPattern, *others: WordPattern) -> WordPattern:
    """The first pattern without the single words of the others."""
    singles, phrases = zip(*map(_split, (first, *others)), strict=True)
    if phrases[0] is not NOTHING and any(each is not NOTHING for each in phrases[1:]):
        raise GrammarError(_ONLY_WORDS)
    return either([NOTHING if singles[0] is NOTHING else _made("but", *singles), phrases[0]])


def _split(pattern: WordPattern) -> tuple[WordPattern, WordPattern]:
    """Returns the options that read one token, and those that always read more."""
    if pattern.is_test:
        return pattern, NOTHING
    if pattern.kind == "either":
        singles, phrases = zip(*map(_split, pattern.parts), strict=True)
        return either(singles), either(phrases)
    if _shortest(pattern) < 2:
        raise GrammarError(_ONLY_WORDS)
    return NOTHING, pattern


def _shortest(pattern: WordPattern) -> int:
    if pattern.is_test:
        return 1
    return sum(map(_shortest, pattern.parts)) if pattern.kind == "sequence" else min(map(_shortest, pattern.parts))
