"""A spoken-form grammar from a language's own rules and the shared ones."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import replace

from textnorm.fst.build import Context, Fst, Grammar, Rule, one_of

from . import abbreviations, addresses, capitals, codes, numbers, quantities, roman, signs
from .abbreviations import Place
from .language import Language
from .latin import capitalized
from .sentences import sentence_end_cue, sentence_start
from .tables import forms_in


def sentence_end(language: Language) -> Fst:
    return sentence_end_cue(one_of(map(capitalized, language.tables.listed("words", "opener"))))


def grammar(name: str, language: Language, own: Iterable[Rule], places: Mapping[str, Place] | None = None) -> Grammar:
    """For any script. `places` are those that the language's abbreviations name, beyond the shared ones."""
    rules = [*own, *_shared(language), *abbreviations.rules(language, places)]
    return Grammar(name, rules, equivalents=language.alphabet.equivalents, spaced=bool(language.space))


def latin_grammar(
    name: str, language: Language, own: Iterable[Rule], places: Mapping[str, Place] | None = None
) -> Grammar:
    """Adds what capitals bring: sentences, spelled letters and Roman numerals."""
    return replace(
        grammar(name, language, [*own, *roman.rules(language), *capitals.rules(language)], places),
        sentence_start=sentence_start(language.alphabet, abbreviations.dotted(language)),
        sentence_end=Context(sentence_end(language)),
        legacy_encoding="cp1252",
        number_words=language.number_words,
    )


def _shared(language: Language) -> Iterator[Rule]:
    short = [written.rstrip(".") for written, _, _ in abbreviations.spellings(language)]
    for table in "units", "currencies":
        short += [
            form for row in language.tables.rows(table) if "alone" in row["use"] for form in forms_in(row["written"])
        ]
    yield from addresses.rules(language, short)
    for family in codes, quantities, numbers, signs:
        yield from family.rules(language)
