"""Lithuanian words from speech recognition, in any inflection, as digits and signs."""

from collections.abc import Iterator
from itertools import product

from textnorm.fst.build import (
    Context,
    Fst,
    Grammar,
    NumberNames,
    Rule,
    cross,
    delete,
    inputs,
    insert,
    maybe,
    one_of,
    seq,
)

from ..common.digits import between, digits, integer, padded
from ..common.inverse import Inverse, heard, lower, stop
from ..common.latin import END, after
from ..common.tiers import SPECIFIC, USUAL
from .morphology import CASES, FORMS, GEN, ONE, Count, Gender, Phrase, word
from .numerals import (
    DIGIT_BY_DIGIT,
    ENDS_AS,
    MOST_DIGITS,
    SPELLED_DIGIT,
    cardinal_words,
    decimal_places,
    hundreds,
    last_two,
    ordinal_names,
    ordinal_words,
    scale_word,
)
from .rules.measures import UNITS, Unit
from .writing import ALPHABET, table

_SCALES = {int(row["zeros"]): row for row in table("scales")}


def forms(template: str) -> set[str]:
    return {Phrase(template).inflected(case, plural).lower() for case in CASES for plural in (False, True)}


def _noun(lemma: str) -> Fst:
    return lower(forms(f"{{{lemma}}}"))


def _cardinals() -> Fst:
    """Each word may stand in any case, since speakers often inflect only the last."""
    tables = [cardinal_words(*form) for form in product(CASES, Gender, (False, True))]
    final = one_of(
        last_two({value: names[-pick] for value, names in each.items()}) for each in tables for pick in (0, 1)
    )
    one = lower(each[1][0] for each in tables)
    leading = one_of(*map(hundreds, CASES), cross("1", seq(" ", one, " ", _noun("šimtas"))))
    group = one_of(seq(delete("0"), final), seq(leading, one_of(delete("00"), final)))

    def scaled(zeros: int) -> Fst:
        def noun(count: Count) -> Fst:
            return insert(one_of(f" {scale_word(zeros, case, count)}" for case in CASES))

        counted = (seq((digits(3) @ ending) @ group, noun(count)) for count, ending in ENDS_AS.items())
        return one_of(delete("000"), seq(delete("001"), noun(ONE)), counted)

    names = NumberNames(*(scaled(zeros) for zeros in (12, 9, 6, 3)), one_of(delete("000"), group))
    return one_of(heard(names.of(integer(MOST_DIGITS))), cross(_noun("nulis"), "0"))


def _ordinals() -> tuple[Fst, Fst]:
    """The stems, and the endings."""
    stems = {int(row["value"]): row["ordinal"] for row in table("stems")}
    stems |= {10**zeros: row["ordinal"] for zeros, row in _SCALES.items()}
    endings = one_of(ordinal_words(form, style)[1].removeprefix(stems[1]) for form in FORMS for style in (False, True))
    return heard(ordinal_names(stems, 3).of(integer(4))), endings


def grammar() -> Grammar:
    scales = one_of(_noun(row["noun"]) for row in _SCALES.values())
    places = seq(cross(" kablelis ", ","), heard(one_of(map(decimal_places, CASES)) | DIGIT_BY_DIGIT))
    whole = _cardinals()
    words = one_of(scales, inputs(whole @ integer(2)))
    inverse = Inverse(ALPHABET, whole, places.optimize(), lower(["minus"]), words, scales)
    return inverse.grammar("Lithuanian", [*_quantities(inverse), *_ordinal_rules(inverse)], "cp1257")


def symbol(unit: Unit) -> str:
    symbol = (unit.signs or unit.written)[0]
    return symbol if symbol == "°" else f" {symbol}"


def is_symbol(unit: Unit) -> bool:
    """Ordinary nouns stay words, though they have abbreviations such as žm."""
    return unit.group != "time" and not symbol(unit).endswith(".")


def _quantities(inverse: Inverse) -> Iterator[Rule]:
    large = [row for row in _SCALES.values() if row["abbreviations"]]
    short = {form: row["abbreviations"].split()[0] for row in large for form in forms(f"{{{row['noun']}}}")}
    yield from inverse.numbers({}, round_numbers=False)
    scaled = inverse.scaled(short, round_numbers=False)
    yield inverse.rule("cardinal", "scale", inverse.sign, scaled, stop(), after=END)
    yield inverse.digit_string(heard(SPELLED_DIGIT))
    for kind in "money", "percent", "measure":
        units = [unit for unit in reversed(UNITS) if unit.kind == kind and is_symbol(unit)]
        names = {form: symbol(unit) for unit in units for form in forms(unit.phrase.template)}
        yield from inverse.units(kind, names, scaled)
    yield inverse.before_words("measure", one_of(map(_noun, ("valanda", "minutė", "sekundė"))))
    for row in table("coins"):
        unit = next(unit for unit in UNITS if unit.phrase.template == row["currency"])
        names, coins = lower(forms(row["currency"])), lower(forms(row["coin"]))
        yield inverse.sums(symbol(unit), names, coins, ",", one_of(" ", " ir "), first=False)


def _ordinal_rules(inverse: Inverse) -> Iterator[Rule]:
    stem, ending = _ordinals()
    ordinal = seq(stem, insert("-"), ending).optimize()
    yield inverse.rule("ordinal", "ending", ordinal, cost=USUAL + 1)
    # šimtai vaikų is hundreds of children.
    hundreds_of = lower(Phrase("{šimtas}").inflected(case, True) for case in CASES)
    yield Rule("cardinal", "hundreds", hundreds_of, before=inverse.start, after=END, keep=True)
    yield from inverse.small("ordinal", ordinal, seq("-", ending))

    def with_noun(low: int, high: int, lemma: str, short: str) -> Fst:
        return seq(stem @ between(low, high), delete(ending), cross(seq(" ", _noun(lemma)), short)).optimize()

    yield inverse.rule("date", "year", with_noun(100, 2999, "metai", " m."), stop(), after=END, cost=SPECIFIC)
    month = Context(after(one_of(word(row["month"]).inflected(GEN) for row in table("months"))))
    yield inverse.rule("date", "day", with_noun(1, 31, "diena", " d."), stop(), before=month, after=END, cost=SPECIFIC)
    minutes = seq(cross(" ", ":"), inverse.within(1, 59) @ padded(), delete(seq(" ", _noun("minutė"))))
    yield inverse.rule(
        "time",
        "clock",
        with_noun(1, 24, "valanda", ""),
        maybe(minutes),
        insert(" val."),
        stop(),
        after=END,
        cost=SPECIFIC,
    )
