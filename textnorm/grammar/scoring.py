"""The form in which transcripts and translations are compared."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any

from textnorm.fst.build import DIGIT, Context, Grammar, Rule, cross, mapping, one_of, without
from textnorm.fst.build.unicode import matching
from textnorm.grammar import figures, initials
from textnorm.grammar.characters import ZWNJ
from textnorm.grammar.edges import END, WORD_START
from textnorm.grammar.language import Language

# Numbers go from words to digits, or else from digits to words. The class `pair` takes nine forty for 940, not 9:40.
TO_DIGITS = {"written": {"options": {"smallest": "0"}, "skip": ["pair"]}}
# The skipped classes depend on capitals or on an optional extra, so the two sides could be treated differently.
TO_WORDS = {"spoken": {"skip": ["letters", "roman", "repetition"]}}


def scored(language: Language, own: Iterable[Rule] = ()) -> Grammar:
    """Returns the scoring grammar of a language that has the written task.

    The text is first read aloud, so that it gets the same form as its own spoken form, whatever that is.
    """
    # Whether letters are spelled depends on their case, so they are joined instead.
    aloud = {"spoken": {"skip": ["letters"], "apart": language.tables.listed("heard", "and")}}
    rules = [*own, *figures.rules(language), *initials.rules(language)]
    # The written task gives this sign back only in an address that it is sure of.
    if at := next((row["reading"] for row in language.tables.rows("symbols") if row["symbol"] == "@"), ""):
        rules.append(Rule("spelling", "at", cross("@", f" {at} ")))
    # The spoken task knows these only by their capital or their dot, which a transcript may lack.
    if titles := dict(pair.split("=") for pair in language.tables.listed("scoring", "title")):
        start = Context(without(WORD_START, DIGIT))
        rules.append(Rule("abbreviation", "title", mapping(titles), before=start, after=END))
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
