"""Quantities with a unit or a currency, which we inflect along with the number."""

from collections import defaultdict
from collections.abc import Iterator
from functools import cache
from typing import NamedTuple

from textnorm.fst.build import Context, Fst, Rule, cross, delete, insert, maybe, one_of, seq

from ...common.digits import two_digits
from ...common.latin import (
    ANY_LETTER,
    ANY_SPACE,
    DASH,
    GAP,
    NUMBER_END,
    SPACE,
    WORD_END,
    WORD_START,
    abbreviation,
    any_case,
)
from ...common.tiers import LAST_RESORT, SPECIFIC, USUAL
from ..agreement import LISTED, attribute, comparison
from ..government import NO_EVIDENCE, PRIOR, after_word, governed
from ..morphology import ACC, CASES, DAT, FEW, GEN, INS, MANY, MASC, NOM, ONE, Case, Count, Gender, Phrase
from ..morphology import word as declined
from ..nouns import each_then_gap
from ..numerals import ENDS_AS, cardinal, last_cardinal_word, modest, scale_word, whole
from ..writing import listed, table, words
from .amounts import Amount, amounts


class Unit(NamedTuple):
    written: tuple[str, ...]
    phrase: Phrase
    group: str
    use: str

    @property
    def kind(self) -> str:
        return "money" if self.group == "money" else "percent" if "procent" in self.phrase.template else "measure"

    @property
    def signs(self) -> list[str]:
        return [written for written in self.written if not any(map(str.isalpha, written))]


UNITS = [
    Unit(tuple(row["written"].split(", ")), Phrase(row["reading"]), row["group"], row["use"]) for row in table("units")
]
_SCALES = {int(row["zeros"]): row["abbreviations"].split() for row in table("scales") if row["abbreviations"]}
_START, _END = Context(WORD_START), Context(WORD_END)
_SUM_END = Context((LISTED, NUMBER_END))


def rules() -> Iterator[Rule]:
    families: dict[tuple[str, bool, Gender, bool], list[Unit]] = defaultdict(list)
    for unit in UNITS:
        head = unit.phrase.head
        families[unit.kind, unit.group in ("time", "distance"), head.gender, head.plural_only].append(unit)
    for case in CASES:
        for (kind, is_span, gender, plural_only), units in families.items():
            for amount in amounts(case, gender, plural_only, before_unit=True):
                unit_words = _after_number(tuple(units), *amount.agreement.noun_form(case))
                yield _quantity(kind, "unit", case, amount, [*amount.parts, unit_words], is_span)
        yield from _scaled(case)
        yield from _with_coins(case)
        yield from _metres_at_a_full_stop(case)
    yield from _without_digits()
    yield from _rates()


@cache
def _named(units: tuple[Unit, ...], case: Case, plural: bool) -> Fst:
    return one_of(
        cross(abbreviation(written), unit.phrase.inflected(case, plural)) for unit in units for written in unit.written
    )


@cache
def _after_number(units: tuple[Unit, ...], case: Case, plural: bool) -> Fst:
    glued = tuple(unit for unit in units if unit.use != "spaced")
    return one_of(seq(SPACE, _named(units, case, plural)), seq(insert(" "), _named(glued, case, plural)))


@cache
def _after_quantity(case: Case, is_span: bool) -> Context:
    """po 5 min. is "after", and po 5 Eur is "each"."""
    extra = attribute(time="" if is_span else None) if case is GEN else comparison() if case is INS else []
    return Context((LISTED - (3 if case is GEN and is_span else 0), WORD_END), *extra)


def _quantity(kind: str, name: str, case: Case, amount: Amount, body: list[Fst], is_span: bool = False) -> Rule:
    after = _after_quantity(case, is_span)
    return Rule(kind, f"{name}.{amount.name}.{case}", body, before=amount.before, after=after, cost=USUAL)


@cache
def _scale(case: Case, count: Count) -> Fst:
    return one_of(cross(one_of(written), scale_word(zeros, case, count)) for zeros, written in _SCALES.items())


def _scaled(case: Case) -> Iterator[Rule]:
    """The number counts tūkst., mln. or mlrd., and the unit after that is in the genitive plural."""
    for amount in amounts(case, MASC, False, before_unit=True):
        scaled = [*amount.parts, ANY_SPACE, _scale(case, amount.agreement)]
        yield _quantity("cardinal", "scale", case, amount, scaled)
        for kind in ("money", "measure"):
            units = _after_number(tuple(unit for unit in UNITS if unit.kind == kind), GEN, True)
            yield _quantity(kind, "scale", case, amount, [*scaled, units])
        if amount.name in ("whole", "decimal"):
            for currency, _ in _currencies():
                sign = _sign_first(currency)
                name = insert(f" {currency.phrase.inflected(*amount.agreement.noun_form(case))}")
                yield _quantity("money", "sign-first", case, amount, [sign, *amount.parts, name])
                many = insert(f" {currency.phrase.inflected(GEN, True)}")
                yield _quantity("money", "sign-first.scale", case, amount, [sign, *scaled, many])
                if case is GEN:
                    span = [insert("nuo "), sign, modest(GEN), cross(DASH, " iki "), maybe(sign), *amount.parts, name]
                    yield _quantity("money", "sign-first.range", case, amount._replace(before=_START), span)


@cache
def _currencies() -> list[tuple[Unit, Phrase]]:
    return [
        (next(unit for unit in UNITS if unit.phrase.template == row["currency"]), Phrase(row["coin"]))
        for row in table("coins")
    ]


@cache
def _sign_first(currency: Unit) -> Fst:
    codes = [written for written in currency.written if written.isupper() and written.isalpha()]
    signs = [written for written in currency.written if not written.rstrip(".").isalpha()]
    return delete(one_of(seq(one_of(signs), maybe(" ")), seq(one_of(codes), " "))).optimize()


@cache
def _coins(coin: Phrase, case: Case) -> Fst:
    """01 to 99."""
    return one_of(
        seq(cardinal(two_digits(1, 99) @ ending, case), insert(f" {coin.inflected(*count.noun_form(case))}"))
        for count, ending in ENDS_AS.items()
    )


def _with_coins(case: Case) -> Iterator[Rule]:
    """5,99 € is penki eurai devyniasdešimt devyni centai."""
    point = one_of(",", ".")
    for currency, coin in _currencies():
        coins = _coins(coin, case)
        sums = [(SPECIFIC - 1, [delete(seq("0", point)), coins])]
        for count in (ONE, FEW, MANY):
            name = cross(point, f" {currency.phrase.inflected(*count.noun_form(case))}")
            rest = one_of(delete("00"), seq(insert(" "), coins))
            sums.append((SPECIFIC, [whole(case, MASC, False, count), name, rest]))
        sign_last = delete(seq(maybe(GAP), one_of(currency.written)))
        for cost, parts in sums:
            for body, after in (
                ([*parts, sign_last], _after_quantity(case, False)),
                ([_sign_first(currency), *parts], _SUM_END),
            ):
                yield Rule("money", f"coins.{case}", body, before=governed(case), after=after, cost=cost)


def _metres_at_a_full_stop(case: Case) -> Iterator[Rule]:
    """`m.` is years, unless the sentence has named a length: Aukštis 5 m."""
    lengths = [declined(lemma) for lemma in listed("words", "length")]
    named = any_case([length.inflected(each) for length in lengths for each in (NOM, GEN, ACC)])
    cue = after_word(named, each_then_gap(one_of(words("filler"), "-", "yra", "buvo", "bus", "siekia", "siekė"), 0))
    if case in (NOM, GEN, ACC):
        preposition = {NOM: [], GEN: ["iki", "nuo", "virš"], ACC: ["apie", "siekia", "siekė", "per"]}[case]
        before = Context((PRIOR[case] + NO_EVIDENCE, cue), seq(cue, one_of(preposition), GAP))
        metre = Phrase("{metras}")
        for amount in amounts(case, MASC, False, before_unit=True):
            if amount.name in ("whole", "decimal"):
                unit = cross(seq(maybe(GAP), "m."), f" {metre.inflected(*amount.agreement.noun_form(case))}")
                yield Rule(
                    "measure", f"metres.{case}", [*amount.parts, unit], before=before, after=_END, cost=SPECIFIC - 100
                )


def _without_digits() -> Iterator[Rule]:
    """tris km, keli tūkst. Eur: the word before decides, and with none the unit is in the genitive plural."""
    several = {NOM: "keli kelios", ACC: "kelis kelias", INS: "keliais keliomis", DAT: "keliems kelioms"}
    alone = [unit for unit in UNITS if unit.use == "alone"]
    for kind in ("money", "percent", "measure", "cardinal"):
        units = tuple(unit for unit in alone if unit.kind == kind)

        def named(case: Case, count: Count, units: tuple[Unit, ...] = units) -> Fst:
            return _named(units, *count.noun_form(case)) if units else _scale(case, count)

        yield Rule(kind, "alone", named(NOM, MANY), before=_START, after=_END, cost=LAST_RESORT - 10)
        for case in CASES:
            for count in (ONE, FEW):
                numerals = one_of(last_cardinal_word(case, count), several.get(case, "").split() * (count is FEW))
                before = Context(after_word(numerals, seq()))
                yield Rule(
                    kind, f"alone.{case}", named(case, count), before=before, after=_END, cost=USUAL + PRIOR[case]
                )
    for unit in UNITS:
        if unit.signs:
            reading = cross(one_of(unit.signs), unit.phrase.inflected(GEN, True))
            yield Rule(unit.kind, "sign", reading, after=_END, cost=LAST_RESORT + 1)


def _rates() -> Iterator[Rule]:
    """The slash in 5 Eur/kg or 3 l/min., once the unit before it has been read."""
    forms = [(case, plural) for case in CASES for plural in (False, True)]

    def after_unit(units: list[Unit]) -> Context:
        last_words = {unit.phrase.inflected(*form).split()[-1] for unit in units for form in forms}
        return Context(seq(WORD_START, one_of(last_words)))

    not_spelled = Context(WORD_END, unless=seq("-", ANY_LETTER))  # /ha-tė is letters
    times = tuple(unit for unit in UNITS if unit.group == "time")
    others = tuple(unit for unit in UNITS if unit.group in ("distance", "other") and not unit.signs)
    money, anything = after_unit([unit for unit in UNITS if unit.group == "money"]), after_unit(UNITS)
    for name, word, units, case, before, cost in [
        ("per-time", " per ", times, ACC, anything, SPECIFIC),
        ("price", " už ", others, ACC, money, SPECIFIC),
        ("per-unit", " ", others, DAT, anything, USUAL),
    ]:
        yield Rule(
            "measure", name, [cross("/", word), _named(units, case, False)], before=before, after=not_spelled, cost=cost
        )
