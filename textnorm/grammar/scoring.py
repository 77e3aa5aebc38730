"""The form in which transcripts and translations are compared."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any

from textnorm.fst.build import Context, Grammar, Rule, cross, one_of
from textnorm.fst.build.unicode import matching
from textnorm.grammar import figures, initials
from textnorm.grammar.characters import ZWNJ
from textnorm.grammar.language import Language

# Numbers go from words to digits, or else from digits to words.
TO_DIGITS = {"written": {"options": {"smallest": "0"}}}
# The skipped classes depend on capitals or on an optional extra, so the two sides could be treated differently.
TO_WORDS = {"spoken": {"skip": ["letters", "roman", "repetition"]}}


def scored(language: Language, own: Iterable[Rule] = ()) -> Grammar:
    """Returns the scoring grammar of a language that has the written task.

    The text is first read aloud, so that it gets the same form as its own spoken form, whatever that is.
    """
    # Whether letters are spelled depends on their case, so they are joined instead.
    aloud = {"spoken": {"skip": ["letters"], "apart": language.tables.listed("heard", "and")}}
    rules = [*own, *figures.rules(language), *initials.rules(language)]
    return grammar(language.name, aloud | TO_DIGITS, rules, figures.any_case(language.alphabet))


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
