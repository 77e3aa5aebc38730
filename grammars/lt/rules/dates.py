"""Years, months and days. A long date is read piece by piece, so its month stays as it was written."""

from collections.abc import Iterator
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

from ...common.digits import between, digits, padded_or_not, two_digits
from ...common.latin import DASH, GAP, NUMBER_END, WORD_END, WORD_START, any_case, capitalized
from ...common.tiers import CERTAIN, SPECIFIC
from ..agreement import DECISIVE, LISTED, STRONG, next_word
from ..government import CONJUNCTION, NO_EVIDENCE, PRIOR, after_word, by_preposition, definite_preposition
from ..morphology import ACC, CASES, DAT, FEM, GEN, INS, MASC, NOM, Case, Form, word
from ..nouns import ANY_MODIFIER, MONTH_GENITIVE, MONTHS, each_then_gap, known_in
from ..numerals import number_words, ordinal
from ..writing import ending_in, table, words
from .ordinals import ORDINAL_DASH
from .styles import STYLES

_YEAR = between(1000, 2199)
# A round number of three digits, or a small one, is more likely a count of years.
_EARLY_YEAR = without(between(130, 999), seq(digits(2), "0"))
_DAY = padded_or_not(1, 31)
_YEARS, _DAYS, _MONTH = word("metai"), word("diena"), word("mėnuo")
_DATE_CASES = (NOM, GEN, ACC, INS, DAT)
_START, _END = Context(WORD_START), Context(WORD_END)
_SINCE = Context(after_word(any_case(["nuo", "iki", "ligi"]), seq()))
_ANY_MONTH = one_of(
    any_case([month.inflected(case) for month in MONTHS for case in CASES]),
    [row["abbreviation"].rstrip(".") for row in table("months")],
)


def rules() -> Iterator[Rule]:
    for pronominal, style in STYLES:
        for case in CASES:
            yield from _years(case, pronominal, style)
        for case in _DATE_CASES:
            yield from _days(case, pronominal, style)
            yield from _numeric_dates(case, pronominal, style)
    yield from _months()


@cache
def _year(case: Case, pronominal: bool, written: str = "full") -> Fst:
    """In the nominative the plain ordinal would mean "the third year running", so it is always pronominal."""
    numbers = {"full": _YEAR, "early": one_of(_YEAR, _EARLY_YEAR), "end": one_of(_YEAR, two_digits(1, 99))}
    return ordinal(numbers[written], Form(case, MASC, plural=True), pronominal or case is NOM)


@cache
def _describes_next() -> list[tuple[int, Fst]]:
    """A year or a day that dates the noun after it is in the genitive: 2020 m. rinkimai."""
    dated = known_in("dated")
    adjective = ending_in("inis inė iniai inės inį inę inius ines iniu iniais inėmis iniame inėje iniuose inėse")
    modifiers = each_then_gap(one_of(ANY_MODIFIER, adjective, "I", "II", "III", "IV"), 1)
    return [(DECISIVE, next_word(dated)), (STRONG + 15, next_word(dated, modifiers))]


@cache
def _after_year(case: Case) -> Context:
    quarter = seq(GAP, one_of("I", "II", "III", "IV", DIGIT), GAP, one_of("ketv", "pusm"))
    genitive = [(DECISIVE, next_word(_ANY_MONTH)), (DECISIVE, quarter), *_describes_next()] if case is GEN else []
    return Context((LISTED, WORD_END), *genitive)


def _years(case: Case, pronominal: bool, style: dict[str, str]) -> Iterator[Rule]:
    def rule(name: str, body: list[Fst], before: Context, after: Context, only: Fst | None = None) -> Rule:
        return Rule("date", f"{name}.{case}", body, only=only, before=before, after=after, cost=SPECIFIC, when=style)

    year, before = _year(case, pronominal), by_preposition(case, INS)
    joint = one_of(ORDINAL_DASH, cross("/", " "))
    span = [year, joint, _year(case, pronominal, "end")]
    noun = cross(seq(maybe(GAP), "m."), f" {_YEARS.inflected(case)}")
    school = cross(seq(maybe(GAP), "m.", maybe(" "), "m."), f" mokslo {_YEARS.inflected(case)}")
    spelled = next_word(any_case([_YEARS.inflected(case)]), maybe(one_of("mokslo", "studijų", "finansinių"), GAP))
    yield rule("year", [_year(case, pronominal, "early"), noun], before, _after_year(case))
    yield rule("years", [*span, one_of(noun, school)], before, _after_year(case))
    yield rule("years", span, _START, Context(spelled))
    if case is GEN:
        # A round number before metų counts the years, unless it is a recent one or follows nuo or iki.
        counted = after_word(one_of(any_case(["prieš", "per"]), words("filler")))
        yield rule("year", [year], _START, Context(spelled), only=without(_YEAR, seq(digits(2), "00")))
        yield rule("year", [year], Context(WORD_START, unless=counted), Context(spelled), only=one_of("1900", "2000"))
        yield rule("year", [year], _SINCE, Context(spelled))
    else:
        yield rule("year", [year], _START, Context(spelled))
    if case is INS:
        yield rule("year", [_year(case, pronominal, "early")], _START, Context(spelled))

    # 2010 ir 2015 m.: the first year takes the case of the last.
    others = repeat(seq(one_of(CONJUNCTION, seq(GAP, "iki", GAP)), digits(4)))
    in_list = Context((DECISIVE, seq(others, spelled)), (LISTED, seq(others, maybe(GAP), "m.")))
    yield rule("year.first", [year], before, in_list)
    if case is GEN:
        yield rule("year.month", [year], _START, Context(next_word(_ANY_MONTH)))
        ends = Context(one_of(list(".,;:)!?\n")), unless=seq(one_of(",", "."), DIGIT))
        yield rule("year.bare", [_year(GEN, True)], _SINCE, ends, only=without(between(1901, 2099), "2000"))


@cache
def _after_month(case: Case, default: Case) -> Context:
    """The preposition stands before the whole date, whose year has been read already."""
    year = seq(
        each_then_gap(one_of(number_words(), ending_in("ų"), "šių"), 0), maybe(one_of("kiekvieno", "šio", "kito"), GAP)
    )
    month = seq(one_of(MONTH_GENITIVE, "mėnesio"), GAP, maybe("mėnesio", GAP))
    earlier_day = maybe(maybe(one_of("dvidešimt", "trisdešimt"), GAP), ending_in("ą os"), CONJUNCTION)
    prior = 0 if case is default else PRIOR[case] + 1
    return Context(
        (NO_EVIDENCE + prior, seq(WORD_START, month, earlier_day)),
        (prior, after_word(definite_preposition(case), seq(maybe("pat", GAP), year, month, earlier_day))),
    )


@cache
def _after_day(case: Case) -> Context:
    times = next_word(any_case([word(each).inflected(c) for each in ("rytas", "vakaras", "naktis/ies") for c in CASES]))
    return Context((LISTED, WORD_END), *([*_describes_next(), (STRONG, times)] if case is GEN else []))


@cache
def _day(case: Case, pronominal: bool) -> Fst:
    return ordinal(_DAY, Form(case, FEM), pronominal)


def _days(case: Case, pronominal: bool, style: dict[str, str]) -> Iterator[Rule]:
    def rule(name: str, body: list[Fst], before: Context, after: Context, cost: int = SPECIFIC - 100) -> Rule:
        return Rule("date", f"{name}.{case}", body, before=before, after=after, cost=cost, when=style)

    day, before = _day(case, pronominal), _after_month(case, ACC)
    written = seq(maybe(GAP), "d.")
    noun = cross(written, f" {_DAYS.inflected(case)}")
    # Several days answer "when" in the instrumental, while their ordinals stay as they are for one day.
    plural = cross(written, f" {_DAYS.inflected(INS if case is ACC else case, plural=True)}")
    span = [day, ORDINAL_DASH, day]
    yield rule("day", [day, noun], before, _after_day(case))
    yield rule("days", [*span, plural], before, _after_day(case))
    spelled = Context((DECISIVE, next_word(one_of(_DAYS.inflected(case)))), (LISTED, NUMBER_END))
    yield rule("day", [day], before, spelled)
    yield rule("days", span, before, Context(NUMBER_END))

    # With no month, "5 d." is a day unless the words before make it a length of time.
    if case is GEN:
        yield rule("day.alone", [day, noun], _SINCE, _END, SPECIFIC)
        later = Context(seq(GAP, "iki", GAP, maybe(MONTH_GENITIVE, GAP), digits(1, 2), maybe(GAP), "d."))
        yield rule("day.first", [day], _SINCE, later, SPECIFIC)


def _numeric_dates(case: Case, pronominal: bool, style: dict[str, str]) -> Iterator[Rule]:
    """2013-01-04. A date written day first keeps its year last, since a machine cannot hold one back."""
    months = {f"{number:02}": month.inflected(GEN) for number, month in enumerate(MONTHS, 1)}
    day = seq(ordinal(two_digits(1, 31), Form(case, FEM), pronominal), insert(f" {_DAYS.inflected(case)}"))
    year = _year(GEN, pronominal)
    middle = one_of(
        seq(cross(mark, " metų "), mapping(months), cross(mark, " ")) for mark in ("-", " ", ".", "/", ". ")
    )
    date = [year, middle, day.optimize(), delete(maybe(GAP, "d."))]
    before, after = by_preposition(case, NOM), Context(NUMBER_END)
    yield Rule("date", f"numeric.{case}", date, before=before, after=after, cost=CERTAIN, when=style)
    if case is GEN:
        span = [insert("nuo "), *date, cross(DASH, " iki "), *date]
        free = Context(WORD_START, unless=after_word(any_case(["nuo"])))
        yield Rule("date", "numeric.range", span, before=free, after=after, cost=CERTAIN, when=style)
    # Each month is a rule of its own, which says the month before it reads the day.
    for number, name in months.items():
        middle = cross(one_of(f"{mark}{number}{mark}" for mark in "./-"), " ")
        day_first = [insert(f"{name} "), day, middle, year, insert(" metų")]
        yield Rule("date", f"day-first.{case}", day_first, before=before, after=after, cost=CERTAIN, when=style)


def _months() -> Iterator[Rule]:
    short = {row["abbreviation"]: month.inflected(GEN) for row, month in zip(table("months"), MONTHS, strict=True)}
    short |= {capitalized(written): capitalized(name) for written, name in short.items()}
    yield Rule("date", "month", mapping(short), before=_START, after=Context(seq(maybe(GAP), DIGIT)), cost=SPECIFIC)
    for case in _DATE_CASES:
        genitive = [(DECISIVE, seq(GAP, DIGIT)), *_describes_next()] if case is GEN else []
        body, after = cross("mėn.", _MONTH.inflected(case)), Context((LISTED, WORD_END), *genitive)
        yield Rule("date", f"month.{case}", body, before=_after_month(case, ACC), after=after, cost=SPECIFIC)
