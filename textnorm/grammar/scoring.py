"""The form in which transcripts and translations are compared."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any

from textnorm.fst.build import Context, Grammar, Rule, cross, one_of
from textnorm.fst.build.unicode import matching
from textnorm.grammar import figures
from textnorm.grammar.characters import ZWNJ
from textnorm.grammar.language import Language

# Numbers go from words to digits, or else from digits to words.
TO_DIGITS = {"written": {"options": {"smallest": "0"}}}
# The skipped classes depend on capitals or on an optional extra, so the two sides could be treated differently.
TO_WORDS = {"spoken": {"skip": ["letters", "roman", "repetition"]}}


def scored(language: Language, own: Iterable[Rule] = ()) -> Grammar:
    """Returns the scoring grammar of a language that has the written task."""
    return grammar(language.name, TO_DIGITS, [*own, *figures.rules(language)], figures.any_case(language.alphabet))


def grammar(
    name: str,
    numbers: Mapping[str, Mapping[str, Any]] | None = None,
    own: Iterable[Rule] = (),
    equivalents: Mapping[str, Sequence[str]] | None = None,
) -> Grammar:
    arabic = Context(one_of(matching(r"[\u0620-\u06ff]")))
    return Grammar(
        name,
        [Rule("spacing", "half-space", cross(ZWNJ, " "), before=arabic), *own],
        equivalents=equivalents or {},
        spaced=False,
        first={"clean": {}, "script": {"options": {"level": "repair"}}, **(numbers or {})},
        then={"folding": {}, "unicode": {}},
    )
