"""Numbers with a unit, a scale word or a currency, from units.tsv, scales.tsv and currencies.tsv."""

from collections.abc import Callable, Iterable, Iterator
from functools import cache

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

from .digits import NONZERO, two_digits
from .language import Form, Language
from .latin import ANY_BYTE, END, GAP, START, WORD_END, abbreviation
from .tables import Row, forms_in
from .tiers import LAST_RESORT, SPECIFIC, USUAL

_NOT_ONE = without(repeat(ANY_BYTE), "1")


def rules(language: Language) -> Iterator[Rule]:
    quantities = _Quantities(language)
    for rank, form in enumerate(language.forms):
        for rule in quantities.rules(form):
            yield from [rule] if rank else language.signed(rule)
    yield from quantities.rates()
    yield from quantities.without_digits()


def _name(row: Row, column: str) -> str:
    return row.get(column) or row.get("many") or row["one"]


class _Quantities:
    def __init__(self, language: Language) -> None:
        self._language = language
        self._space = language.space
        self._units, self._scales, self._currencies = map(language.tables.rows, ("units", "scales", "currencies"))
        self._several = (_NOT_ONE @ language.number).optimize()
        self._first = one_of(_NOT_ONE @ language.modest, cross("1", language.forms[0].one[""]))

    def _named(self, rows: Iterable[Row], column: str, *, written: str = "written") -> Fst:
        """Reads the gap and the unit, and writes its name."""
        return one_of(
            seq(
                cross(GAP, self._space) if "spaced" in row.get("use", "") else self._language.gap,
                cross(abbreviation(form), _name(row, column)),
            )
            for row in rows
            for form in forms_in(row[written])
        )

    def _counted(
        self, form: Form, rows: list[Row], name: Callable[[list[Row], str], Fst]
    ) -> Iterator[tuple[str, list[Fst]]]:
        """A number or a range, and what `name` gives for the rows in the form that it asks for."""
        for gender, one in form.one.items():
            if same := [row for row in rows if row.get("gender", "") == gender]:
                yield "one", [cross("1", one), name(same, "one")]
        several = name(rows, form.column)
        yield "many", [self._several, several]
        yield "range", [self._first, self._language.to, self._language.modest, several]

    def rules(self, form: Form) -> Iterator[Rule]:
        def rule(kind: str, name: str, body: list[Fst], cost: int = USUAL) -> Rule:
            # A sum that ends in its number may touch a letter. Nothing may end inside a number.
            is_open = name in ("sign.one", "sign.many") and form is self._language.forms[0]
            cues = [""] if is_open else form.after.cues
            after = Context(*cues, unless=one_of(DIGIT, [form.after.unless] if form.after.unless else []))
            return Rule(kind, f"{name}.{form.name}", body, before=form.before, after=after, cost=cost)

        scaled = list(self._counted(form, self._scales, self._named))
        for name, parts in scaled:
            yield rule("cardinal", f"scale.{name}", parts, USUAL - 1)
        percent = [row for row in self._units if "percent" in row["use"]]
        measures = [row for row in self._units if row not in percent]
        for kind, rows in ("percent", percent), ("measure", measures), ("money", self._currencies):
            for name, parts in self._counted(form, rows, self._named):
                yield rule(kind, name, parts)
            several = self._named(rows, form.column)
            for name, parts in scaled:
                yield rule(kind, f"scale.{name}", [*parts, several])
        for currency in self._currencies:
            for name, parts, cost in self._sums(form, currency):
                yield rule("money", name, parts, cost)

    def _sums(self, form: Form, currency: Row) -> Iterator[tuple[str, list[Fst], int]]:
        language, space = self._language, self._space
        sign = _sign_first(currency["written"])
        one, many = (f"{space}{_name(currency, column)}" for column in ("one", form.column))
        whole_one = cross("1", form.one[currency.get("gender", "")] + one)
        plain = one_of(whole_one, seq(_NOT_ONE @ language.modest, insert(many)))
        if sign is not None:
            yield "sign.one", [sign, whole_one], USUAL
            yield "sign.many", [sign, self._several, insert(many)], USUAL
            yield "range", [sign, plain, language.to, sign, plain], USUAL
            yield "range", [sign, self._first, language.to, language.modest, insert(many)], USUAL
            for name, parts in self._counted(form, self._scales, self._scale_of_sum):
                yield f"scale.{name}", [sign, *parts, insert(many)], USUAL
                if name == "many":
                    yield "scale.range", [sign, self._first, language.to, sign, *parts, insert(many)], USUAL
        if not currency["coin"]:
            return
        coin, coins = (f"{space}{currency[column] or currency['coin']}" for column in ("coin", "coins"))
        tenths = one_of(two_digits(2, 99), seq(NONZERO, insert("0")))
        small = one_of(cross("01", form.one[""] + coin), seq(language.cardinal(tenths), insert(coins)))
        rest = one_of(delete(one_of("00", "0", "-", "--")), seq(insert(language.say("and")), small))
        large = one_of(whole_one, seq(_NOT_ONE @ language.whole, insert(many)))
        sign_last = delete(seq(maybe(GAP), one_of(forms_in(currency["written"]), currency["one"])))
        point = delete(language.point)
        for parts, cost in ([large, point, rest], SPECIFIC), ([delete(maybe("0")), point, small], SPECIFIC - 1):
            if sign is not None:
                yield "coins", [sign, *parts], cost
            yield "coins", [*parts, sign_last], cost

    def _scale_of_sum(self, rows: Iterable[Row], column: str) -> Fst:
        """$5m and $5k mean nothing else."""
        return one_of(self._named(rows, column), self._named(rows, column, written="after sign"))

    def rates(self) -> Iterator[Rule]:
        """The slash in 5/km², and in $5/month once the sum has been read."""
        language = self._language
        per = {form: row["one"] for row in self._units for form in [*forms_in(row["written"]), row["one"]]}
        per |= {pair.partition("=")[0]: pair.rpartition("=")[2] for pair in language.tables.listed("words", "period")}
        rate = seq(cross("/", language.say("per")), mapping(per)).optimize()
        rows = [*self._units, *self._currencies]
        names = {row.get(column) for row in rows for column in ("one", "many", "coin", "coins")}
        named = Context(one_of(seq(self._space, name) for name in names if name))
        not_spelled = Context(WORD_END, unless=seq(" ", language.alphabet.upper, WORD_END))
        yield Rule("measure", "rate", rate, before=named, after=not_spelled, cost=USUAL)
        yield Rule("measure", "rate", [language.number, delete(maybe(" ")), rate], after=END, cost=USUAL + 1)

    def without_digits(self) -> Iterator[Rule]:
        """A unit that can mean nothing else is read with no number too."""
        for kind, rows in ("measure", self._units), ("money", self._currencies):
            forms = [(form, row) for row in rows for form in forms_in(row["written"])]
            words = [cross(form, _name(row, "many")) for form, row in forms if "alone" in row["use"] and _is_word(form)]
            if words:
                yield Rule(kind, "alone", one_of(words), before=START, after=END, cost=LAST_RESORT - 10)
            signs = [cross(form, _name(row, "many")) for form, row in forms if "alone" in row["use"] and _is_sign(form)]
            yield Rule(kind, "sign", one_of(signs), after=END, cost=LAST_RESORT + 1)


def _is_word(written: str) -> bool:
    return written.isalpha() and "º" not in written  # a letter to Unicode, typed for the degree sign


def _is_sign(written: str) -> bool:
    return len(written) == 1 and not written.isalpha()


@cache
def _sign_first(written: str) -> Fst | None:
    """A sign, or a code in capitals, if the currency has one."""
    forms = [form for form in forms_in(written) if form.isupper() or not form.rstrip(".").isalpha()]
    return delete(seq(one_of(forms), maybe(" "))).optimize() if forms else None
