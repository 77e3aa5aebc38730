"""Russian words from speech recognition, in any case, as digits and signs."""

import re
from collections.abc import Iterator
from dataclasses import replace

from textnorm.fst.build import Context, Fst, Grammar, Rule, cross, delete, insert, maybe, one_of, repeat, seq
from textnorm.grammar.costs import SPECIFIC
from textnorm.grammar.digits import digits, integer
from textnorm.grammar.edges import END, LINE_EDGE, WORD_START, after
from textnorm.grammar.evaluation import patterns_of
from textnorm.grammar.guards import heard
from textnorm.grammar.inflected.writing import inverse_of, said, written
from textnorm.grammar.inverse import Inverse, lower
from textnorm.grammar.writing import unit_words

from .language import RUSSIAN


def _ending(word: str) -> str:
    """One letter is written, or two after a consonant: 5-й, 5-го."""
    return "-" + word[-2 if re.search("[гм].$", word) else -1 :]


def _tenths(inverse: Inverse) -> Fst:
    """Reads целых пять сотых, and writes ,05."""
    zeros = seq(repeat(insert("0"), 0, 2), integer(3))
    places = (
        seq(inverse.whole @ zeros @ digits(count), delete(seq(" ", heard(RUSSIAN, f"places {count}"))))
        for count in (1, 2, 3)
    )
    return seq(cross(seq(" ", heard(RUSSIAN, "whole"), maybe(" и"), " "), ","), one_of(places))


def _times(inverse: Inverse) -> Iterator[Rule]:
    """До десяти пятнадцати is a time only if no noun follows for it to count."""
    at = Context(after(RUSSIAN.tables.words("at")))
    ended = one_of(list(".,;:!?)"), LINE_EDGE, inverse.before(heard(RUSSIAN, "after time")))
    time = said(RUSSIAN, '(0..24 ":" digit{2}) @ colon-time[case]')
    yield inverse.rule("time", "clock", time, before=at, after=Context(ended), cost=SPECIFIC)
    sure = time @ seq(digits(1, 2), ":0", digits(1))
    yield inverse.rule(
        "time", "zero", sure.optimize(), after=inverse.end(inverse.before(inverse.words)), cost=SPECIFIC + 1
    )


def _thousands(inverse: Inverse) -> Rule:
    """Тысячи is "thousands", unless a preposition makes it the genitive of one thousand."""
    genitive = patterns_of(RUSSIAN).machine("^ preposition[gen] _")
    body = seq("тысячи", maybe(" ", one_of(unit_words(RUSSIAN), inverse.words))).optimize()
    return Rule("cardinal", "thousands", body, before=Context(WORD_START, unless=genitive), after=END, keep=True)


def grammar() -> Grammar:
    inverse = inverse_of(RUSSIAN)
    halves = cross(lower(["полтора", "полторы", "полутора"]), "1,5")
    halves |= seq(inverse.within(1, 999), cross(" с половиной", ",5"))
    inverse = replace(inverse, places=one_of(inverse.places, _tenths(inverse)), halves=halves.optimize())
    found = written(RUSSIAN, inverse, [*_times(inverse), _thousands(inverse)], _ending)
    # Most texts write е for ё.
    return replace(found, equivalents={**found.equivalents, "ё": [*found.equivalents["ё"], "е", "Е"]})
