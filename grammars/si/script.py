"""Sinhala in one well-formed encoding."""

from textnorm.fst.build import Context, Grammar, Rule, delete, maybe, one_of, seq
from textnorm.grammar.characters import ZWJ

from ..indic import syllables
from ..indic.letters import Script


def grammar() -> Grammar:
    script = Script("Sinh")
    body = [seq(one_of(script.signs), delete(maybe(ZWJ))), seq(script.virama, ZWJ, one_of("ර", "ය"))]
    early = Rule("order", "a vowel sign inside a conjunct", body, order=(1, 0), before=Context(script.consonant))
    return syllables.grammar("Sinhala", script, [early])
