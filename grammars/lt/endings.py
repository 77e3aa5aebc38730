"""Numbers whose ending is written after a hyphen, and so shows their form: 5-asis, 2004-ųjų, 6-eri."""

from collections import defaultdict
from collections.abc import Callable, Iterator
from functools import cache

from textnorm.fst.build import Fst, Rule, cross, delete, insert, maybe, one_of, repeat, seq, unpacked
from textnorm.grammar import Features, Language
from textnorm.grammar.costs import SPECIFIC
from textnorm.grammar.digits import between, integer
from textnorm.grammar.edges import END, START
from textnorm.grammar.evaluation import patterns_of
from textnorm.grammar.language import Namer
from textnorm.grammar.numerals import cardinal

from .numerals import GROUP_ZEROS, MOST_DIGITS, ordinal_words, ordinals, scale_word

_PLAIN = Features(number="sg", case="nom", gender="masc", ordinals="plain")


def _endings(spoken: str) -> list[str]:
    return [spoken[start:] for start in range(1, len(spoken))]


def _reinflected(language: Language, number: Fst, readings: dict[tuple[str, str], str]) -> Fst:
    """Also reads a hyphen and an ending. `readings` gives the last word to say for a last word and an ending."""
    endings = defaultdict(list)
    for (plain, ending), spoken in readings.items():
        endings[plain, spoken].append(ending)
    last = one_of(seq(delete(seq(plain, "-", one_of(each))), insert(new)) for (plain, new), each in endings.items())
    word = language.alphabet.word
    return seq(unpacked(number), "-", word) @ seq(repeat(seq(word, " "), 0), last).rmepsilon()


@cache
def _ordinal_endings(language: Language) -> dict[tuple[int, str], Features]:
    """Returns the form that an ending gives to a one-word ordinal. Where several fit, the shortest word wins."""
    forms: dict[tuple[int, str], Features] = {}
    for value in ordinal_words(language, _PLAIN):
        readings = {
            form: ordinal_words(language, form)[value] for form in language.system.forms("number case gender ordinals")
        }
        for form, spoken in sorted(readings.items(), key=lambda reading: (reading[0]["ordinals"], len(reading[1]))):
            for ending in _endings(spoken):
                forms.setdefault((value, ending), form)
    return forms


@cache
def _any_ordinal(language: Language) -> Namer:
    return ordinals(language, _PLAIN, GROUP_ZEROS[0])


def with_ending(language: Language, written: Fst, wanted: Callable[[Features], bool] = lambda form: True) -> Fst:
    """Returns the ordinal in the form that its written ending shows."""
    readings = {
        (ordinal_words(language, _PLAIN)[value], ending): ordinal_words(language, form)[value]
        for (value, ending), form in _ordinal_endings(language).items()
        if wanted(form)
    }
    return _reinflected(language, _any_ordinal(language)(written), readings)


def rules(language: Language) -> Iterator[Rule]:
    """Where an ending fits several words, the plain ordinal goes first, then the cardinal: 5-as, 5-is, 5-asis."""
    patterns = patterns_of(language)
    for name, style, cost in ("ending", "plain", SPECIFIC), ("ending.pronominal", "pronominal", SPECIFIC + 30):
        body = with_ending(language, integer(MOST_DIGITS), Features(ordinals=style).agrees)
        yield Rule("ordinal", name, body, after=END, cost=cost)
    dash = cross(seq(maybe(" "), "-", maybe(" ")), " ").optimize()
    for form in dict.fromkeys(form for (value, _), form in _ordinal_endings(language).items() if 0 < value < 100):
        years = [between(1900, 2099)] if language.system.fits(form, "masc pl") else []
        parts = [
            patterns.machine("short-ordinal", form),
            dash,
            with_ending(language, one_of(between(1, 99), years), form.agrees),
        ]
        name = "range.ending.{gender}.{number}.{case}".format_map(form)
        yield Rule("ordinal", name, parts, before=START, after=END, cost=SPECIFIC)
    yield from _cardinal_rules(language)


def _cardinal_rules(language: Language) -> Iterator[Rule]:
    for form in language.system.forms("case agreement"):
        case = form["case"]
        last_words = list(language.numerals(form).values())
        last_words += [[scale_word(language, zeros, case, count)] for zeros in (2, 3) for count in ("one", "few")]
        # 6-i is šešti or šeši. Only 6-eri and 2-ejų are the plural-only numerals.
        readings = {
            (variants[0], ending): spoken
            for variants in last_words
            for spoken in variants
            for ending in _endings(spoken)
            if (not ending.startswith("ej") if form["plurality"] == "regular" else "er" in ending or "ej" in ending)
        }
        body = _reinflected(language, cardinal(language, between(0, 1000), form), readings)
        cost = SPECIFIC + 10 + language.system.values["case"].index(case)
        yield Rule("cardinal", f"ending.{form['gender']}.{case}", body, after=END, cost=cost)
