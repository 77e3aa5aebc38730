"""For scoring: one layout for a number in digits, whether it was typed so or came from the written task."""

import re
from collections.abc import Iterator

from textnorm.fst.build import (
    DIGIT,
    Context,
    Fst,
    Rule,
    cross,
    delete,
    insert,
    mapping,
    maybe,
    one_of,
    repeat,
    seq,
    without,
)
from textnorm.grammar.alphabet import Alphabet
from textnorm.grammar.digits import NONZERO, digits, grouped
from textnorm.grammar.edges import END, NOT_DIGIT, NUMBER_END, WORD_START
from textnorm.grammar.features import Features
from textnorm.grammar.inverse import TELEPHONE
from textnorm.grammar.language import Language, Unit
from textnorm.grammar.writing import spoken_names

_AFTER_NUMBER = Context(DIGIT)
_GAP = delete(maybe(one_of(" ", "-")))


def any_case(alphabet: Alphabet) -> dict[str, list[str]]:
    cased = {capital.lower(): [capital] for capital in alphabet.capitals}
    return cased | {" ": ["\u00a0", "\u202f"], "'": list("’‘ʼ")}


def rules(language: Language) -> Iterator[Rule]:
    point = language.point
    # Where a language has another separator, a space is more likely to stand between two numbers.
    separators = language.separators.replace(" ", "") or language.separators
    whole = one_of(repeat(DIGIT), (grouped(separator, 1, 5) for separator in separators))
    no_cents = delete(f"{point}00")
    plain = seq(whole, maybe(one_of(seq(point, without(repeat(DIGIT), "00")), no_cents)))
    scales = {name: zeros for zeros, scale in language.scales.items() for name in _forms(language, scale)}
    scales |= dict.fromkeys(language.numerals(Features()).get(1000, []), 3)
    number = one_of(plain, (_scaled(whole, point, name, zeros) for name, zeros in scales.items())).optimize()
    start = Context(NOT_DIGIT, unless=seq(DIGIT, one_of(list(".,/"))))
    in_series = seq(" ", digits(4))  # a telephone number
    yield Rule("number", "plain", plain, before=start, after=Context(NOT_DIGIT, unless=in_series), cost=1)
    yield Rule("number", "scale", number, before=start, after=Context(NUMBER_END, unless=in_series))
    # The written task puts hyphens between the groups of a telephone number.
    groups = TELEPHONE @ repeat(one_of(DIGIT, delete("-")))
    yield Rule("number", "telephone", groups, before=start, after=Context(NOT_DIGIT))
    if units := _symbols(
        language, [unit for unit in language.units if unit.kind != "money" or len(unit.written[0]) > 1]
    ):
        spaced = {form: symbol if symbol in "%‰°" else f" {symbol}" for form, symbol in units.items()}
        yield Rule("number", "unit", seq(_GAP, mapping(spaced)), before=_AFTER_NUMBER, after=END)
    if signs := _symbols(
        language, [unit for unit in language.units if unit.kind == "money" and len(unit.written[0]) == 1]
    ):
        sign = seq(_GAP, mapping(signs))
        yield Rule("number", "sum", [number, sign], order=(1, 0), before=start, after=Context(NUMBER_END))
        # A minus sign is kept only directly before a digit.
        alone = Context(without(WORD_START, DIGIT))
        yield Rule("number", "debt", ["-", number, sign], order=(2, 0, 1), before=alone, after=Context(NUMBER_END))
        currency = one_of(sorted(set(signs.values())))
        yield Rule("number", "minus", ["-", currency], order=(1, 0), before=alone, after=Context(DIGIT))
    yield Rule(
        "number", "point", cross(language.say("point").lower(), point), before=_AFTER_NUMBER, after=Context(DIGIT)
    )


def _scaled(whole: Fst, point: str, name: str, zeros: int) -> Fst:
    """2.5 million is 2500000."""
    places = one_of(seq(delete(point), digits(count), insert("0" * (zeros - count))) for count in range(1, 4))
    below_one = seq(
        delete(f"0{point}"), NONZERO, one_of(insert("0" * (zeros - 1)), seq(DIGIT, insert("0" * (zeros - 2))))
    )
    counted = seq(seq(NONZERO, repeat(one_of(DIGIT, ",", ".", " "), 0)) @ whole, one_of(insert("0" * zeros), places))
    return seq(one_of(counted, below_one), _GAP, cross(name.lower(), ""))


def _forms(language: Language, unit: Unit) -> list[str]:
    """The spoken task spells the capitals in a name such as US-Dollar, and a text has them together."""
    names = spoken_names(language, unit)
    names |= {re.sub(r"\b(\w) (?=\w\b)", r"\1", name) for name in names}
    return [*unit.written, *sorted(names | {name.replace("-", " ") for name in names})]


def _symbols(language: Language, units: list[Unit]) -> dict[str, str]:
    """Returns the symbol for each way to write a unit, but for those that could be anything in lower case."""
    words = language.tables.listed("words", "not a unit")

    def is_word(form: str) -> bool:
        return (len(form.rstrip(".")) == 1 and form[0].isalpha()) or form.lower().rstrip(".") in words

    usable = [unit for unit in reversed(units) if "unwritten" not in unit.use]
    by_form = {
        form: unit.written[0].rstrip(".") for unit in usable for form in _forms(language, unit) if not is_word(form)
    }
    return {form.lower(): symbol for form, symbol in by_form.items()}
