"""These call `textnorm.grammar.spoken`."""

from collections.abc import Iterable, Mapping
from dataclasses import replace

from textnorm.fst.build import Context, Fst, Grammar, Rule, one_of
from textnorm.grammar import Features, spoken
from textnorm.grammar import Language as Declared
from textnorm.grammar.edges import END
from textnorm.grammar.evaluation import patterns_of

from .abbreviations import Place
from .language import Language

_Places = Mapping[str, Place] | None


def sentence_end(language: Language) -> Fst:
    return patterns_of(language.declared).machine("sentence-end")


def grammar(name: str, language: Language, own: Iterable[Rule], places: _Places = None) -> Grammar:
    return _spoken(replace(language.declared, name=name, cased=False), own, places)


def latin_grammar(name: str, language: Language, own: Iterable[Rule], places: _Places = None) -> Grammar:
    return _spoken(replace(language.declared, name=name), own, places)


def _spoken(language: Declared, own: Iterable[Rule], places: _Places) -> Grammar:
    rules = list(own)
    for where, (before, after, cost) in (places or {}).items():
        vetoes = one_of(language.alphabet.letter, [] if after is None or after.unless is None else after.unless)
        ends = {"dotted": after or Context(), "open": END if after is None else Context(*after.cues, unless=vetoes)}
        for edge, end in ends.items():
            body = patterns_of(language).machine(f'abbreviation("{where}")', Features(edge=edge))
            if body.num_states():
                rules.append(Rule("abbreviation", where.replace(" ", "-"), body, before=before, after=end, cost=cost))
    return spoken(language, rules)
