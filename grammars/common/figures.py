"""For scoring: one layout for a number in digits, whether it was typed so or came from the written task."""

from collections.abc import Iterator, Mapping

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

from .digits import NONZERO, digits, grouped
from .language import Language
from .latin import END, NOT_DIGIT, NUMBER_END, Alphabet
from .tables import Row, forms_in
from .writing import either_spelling, spoken_names

_AFTER_NUMBER = Context(DIGIT)
_GAP = delete(maybe(one_of(" ", "-")))


def any_case(alphabet: Alphabet) -> dict[str, list[str]]:
    cased = {capital.lower(): [capital] for capital in alphabet.capitals}
    return cased | {" ": ["\u00a0", "\u202f"], "'": list("’‘ʼ")}


def rules(
    point: str, separators: str, scales: Mapping[str, int], units: Mapping[str, str], signs: Mapping[str, str]
) -> Iterator[Rule]:
    """`units` and `signs` give the symbol for each way to write a unit or currency. A sign goes before its number."""
    whole = one_of(repeat(DIGIT), (grouped(separator, 1, 5) for separator in separators))
    no_cents = delete(f"{point}00")
    plain = seq(whole, maybe(one_of(seq(point, without(repeat(DIGIT), "00")), no_cents)))
    number = one_of(plain, (_scaled(whole, point, name, zeros) for name, zeros in scales.items())).optimize()
    start = Context(NOT_DIGIT, unless=seq(DIGIT, one_of(list(".,/"))))
    in_series = seq(" ", digits(4))  # a telephone number
    yield Rule("number", "plain", plain, before=start, after=Context(NOT_DIGIT, unless=in_series), cost=1)
    yield Rule("number", "scale", number, before=start, after=Context(NUMBER_END, unless=in_series))
    spaced = {form.lower(): symbol if symbol in "%‰°" else f" {symbol}" for form, symbol in units.items()}
    yield Rule("number", "unit", seq(_GAP, mapping(spaced)), before=_AFTER_NUMBER, after=END)
    sign = seq(_GAP, mapping((form.lower(), symbol) for form, symbol in signs.items()))
    yield Rule("number", "sum", [number, sign], order=(1, 0), before=start, after=Context(NUMBER_END))


def _scaled(whole: Fst, point: str, name: str, zeros: int) -> Fst:
    """2.5 million is 2500000."""
    places = one_of(seq(delete(point), digits(count), insert("0" * (zeros - count))) for count in range(1, 4))
    below_one = seq(
        delete(f"0{point}"), NONZERO, one_of(insert("0" * (zeros - 1)), seq(DIGIT, insert("0" * (zeros - 2))))
    )
    counted = seq(seq(NONZERO, repeat(one_of(DIGIT, ",", ".", " "), 0)) @ whole, one_of(insert("0" * zeros), places))
    return seq(one_of(counted, below_one), _GAP, cross(name.lower(), ""))


def rules_of(language: Language) -> Iterator[Rule]:
    """For a language with the shared tables."""

    def forms(row: Row) -> list[str]:
        return [*forms_in(row["written"]), *(each for name in spoken_names(row) for each in either_spelling(name))]

    def symbols(rows: list[Row]) -> dict[str, str]:
        usable = [row for row in reversed(rows) if "unwritten" not in row["use"]]
        return {
            form: forms_in(row["written"])[0].rstrip(".") for row in usable for form in forms(row) if not _is_word(form)
        }

    tables = language.tables
    scales = {form: int(row["zeros"]) for row in tables.rows("scales") for form in forms(row)}
    scales |= {name: len(str(value)) - 1 for value, name in tables.names("cardinal").items() if value == 1000}
    currencies = [row for row in tables.rows("currencies") if len(forms_in(row["written"])[0]) == 1]
    units, separators = symbols(tables.rows("units")), language.separators.replace(" ", "")
    yield from rules(language.point, separators, scales, units, symbols(currencies))
    point = cross(language.say("point").lower(), language.point)
    yield Rule("number", "point", point, before=_AFTER_NUMBER, after=Context(DIGIT))


def _is_word(form: str) -> bool:
    """Without their case and dot, these could be anything."""
    return (len(form.rstrip(".")) == 1 and form[0].isalpha()) or form.lower().rstrip(".") in (
        "in",
        "am",
        "pm",
        "st",
        "a",
    )
