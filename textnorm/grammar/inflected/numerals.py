"""Names of numbers, where numbers.tsv has one word for each of 1 to 19, the tens and the hundreds."""

from functools import cache
from typing import TypeAlias

from textnorm.fst.build import Fst, NumberNames, cross, delete, insert, mapping, one_of, repeat, seq, without
from textnorm.grammar.compounds import prefixes
from textnorm.grammar.digits import between, digits, integer, named, nonzero
from textnorm.grammar.features import Features
from textnorm.grammar.language import Language, Namer
from textnorm.grammar.sharing import once

MOST_DIGITS = 15
# The spellings of each value. Equal tables are equal keys, so forms with the same words share their machines.
_Words: TypeAlias = tuple[tuple[int, tuple[str, ...]], ...]
_ABOVE_ONE = between(2, 9)
_NOT_ONE = without(digits(3), "001")
_PADDED = _NOT_ONE @ seq(delete(repeat("0", 0)), integer(3))


def _words(language: Language, form: Features, heard: bool = False) -> _Words:
    """Speech may have any of a word's spellings, and we say the first."""
    return tuple((value, tuple(each if heard else each[:1])) for value, each in sorted(language.numerals(form).items()))


@cache
def _group(leading: _Words, last: _Words, tens: _Words, final_one: str = "") -> Fst:
    """Reads 001 to 999. Before the last word, `leading` names the hundreds and `tens` the tens."""
    final = _digit(last, 1) if not final_one else one_of(cross("1", f" {final_one}"), _ABOVE_ONE @ _digit(last, 1))
    teens = mapping((str(value), f" {word}") for value, words in last if 10 <= value < 20 for word in words)
    larger = one_of(teens, seq(_ABOVE_ONE @ _digit(tens, 10), final), seq(_ABOVE_ONE @ _digit(last, 10), delete("0")))
    return one_of(
        seq(delete("0"), one_of(seq(delete("0"), _digit(last, 1)), larger)),
        seq(_digit(leading, 100), one_of(seq(delete("0"), final), larger)),
        seq(_digit(last, 100), delete("00")),
    )


def _digit(words: _Words, place: int) -> Fst:
    """Reads 1 to 9 in the place of ones, tens or hundreds."""
    return mapping((str(digit), f" {word}") for digit in range(1, 10) for word in dict(words)[digit * place])


def _counting(language: Language, form: Features, heard: bool) -> Fst:
    """Of a collective numeral, only the last word is collective."""
    leading = _words(language, form.without("gender") if form.get("gender") == "collective" else form, heard)
    return _group(leading, _words(language, form, heard), leading, language.tables.word("final one"))


def _scale_word(language: Language, zeros: int, case: str, count: str) -> str:
    scale = language.scales[zeros]
    return scale.noun.inflected(language.morphology.counted(scale.features | {"case": case, "count": count}))


@cache
def _scaled(language: Language, case: str, zeros: int, heard: bool) -> Fst:
    """Reads 001 to 999, and adds the scale word."""
    group = _counting(language, language.scales[zeros].features | {"case": case}, heard)
    return one_of(
        seq(digits(3) @ numbers @ group, insert(f" {_scale_word(language, zeros, case, count)}"))
        for count, numbers in language.categories.items()
    )


@cache
def _thousands(language: Language, case: str, heard: bool) -> Fst:
    """Reads the thousands of a number below a million. A single thousand is said without its "one"."""
    counted, inflected = _scaled(language, case, 3, heard), _scale_word(language, 3, case, "one")
    single = cross("001", f" {language.tables.word('thousand') or inflected}")
    if not heard:
        return one_of(single, _NOT_ONE @ counted)
    count = _counting(language, language.scales[3].features | {"case": case}, heard)
    short = [seq(count, insert(f" {word}")) for word in language.tables.listed("words", "thousand")]
    return one_of(single, counted, cross("001", f" {inflected}"), short)


@cache
def _higher(language: Language, case: str, heard: bool) -> Fst:
    """Reads all groups but the last, unless they are all zeros."""
    *large, thousands = (one_of(delete("000"), _scaled(language, case, zeros, heard)) for zeros in (12, 9, 6, 3))
    below_million = seq(delete("0" * 9), _thousands(language, case, heard))
    return one_of(seq(nonzero(9) @ seq(*large), thousands), below_million)


def _names(higher: Fst, group: Fst, final_one: str) -> NumberNames:
    after = one_of(delete("000"), [cross("001", f" {final_one}"), _NOT_ONE @ group] if final_one else group)
    return NumberNames(seq(higher, after).union(seq(delete("0" * 12), group)))


def cardinals(language: Language, form: Features) -> NumberNames:
    """Every word inflects, as far as numbers.tsv says so."""
    higher = _higher(language, form["case"], False)
    return once(_names, higher, _counting(language, form, False), language.tables.word("final one"))


def heard_cardinals(language: Language, case: str) -> NumberNames:
    """Gives a number all the names that people say for it in one case."""
    group = one_of(_counting(language, form, True) for form in language.system.forms(f"{case} agreement"))
    return _names(_higher(language, case, True), group, language.tables.word("final one"))


def ordinal_words(language: Language, form: Features) -> dict[int, str]:
    rows = language.tables.rows("ordinals")
    return {int(row["value"]): language.morphology.adjective(row["ordinal"], form) for row in rows}


def ordinals(language: Language, form: Features, *, heard: bool = False) -> Namer:
    """Names the ordinals up to a million. Only the last word is an ordinal, and the tens if ordinals.tsv says so."""
    return _ordinals(language, tuple(ordinal_words(language, form).items()), heard)


@cache
def _ordinals(language: Language, items: tuple[tuple[int, str], ...], heard: bool) -> Namer:
    words, case = dict(items), language.system.values["case"][0]
    plain, last = _words(language, Features(case=case), heard), tuple((value, (word,)) for value, word in items)
    has_ordinal_tens = any(row.get("inside") for row in language.tables.rows("ordinals"))
    group = _group(plain, last, last if has_ordinal_tens else plain)
    count = one_of(cross("001", ""), once(prefixes, language, _PADDED))
    names = one_of(
        seq(delete("0"), one_of(delete("000"), _thousands(language, case, heard)), group),
        seq(cross("0", " "), count, cross("000", words[1000])),
        cross("1000000", f" {words[1_000_000]}"),
    )
    return named(NumberNames(names), words[0])
