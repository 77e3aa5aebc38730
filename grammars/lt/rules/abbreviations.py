"""Abbreviations that stand with no number, inflected where the words around them show how."""

from collections.abc import Callable, Iterator
from functools import cache

from textnorm.fst.build import DIGIT, Context, Fst, Rule, cross, maybe, one_of, repeat, seq

from ...common.latin import ANY_LETTER, GAP, WORD_END, WORD_START, abbreviation, any_case, capitalized
from ...common.tiers import SPECIFIC, USUAL
from ..agreement import ANY_NOUN_NEXT, DECISIVE, DOUBTFUL_ENDING, LISTED, NOTHING, STRONG, agreeing, next_word
from ..government import NO_EVIDENCE, PRIOR, after_word, by_preposition, definite_preposition
from ..morphology import CASES, FEM, FORMS, GEN, INS, LOC, MASC, NOM, Case, Form, Phrase, word
from ..nouns import CAPITALIZED, INITIAL, by_ending
from ..writing import LOWER, UPPER, WORD, ending_in, table, words

Row = dict[str, str]
# The last letter of u-er-el. is no abbreviation.
_IN_A_WORD = seq(ANY_LETTER, "-")
_START = Context(WORD_START, unless=_IN_A_WORD)
_END = Context(WORD_END)
_ANYTHING = Context()


def rules() -> Iterator[Rule]:
    yield from _fixed()
    for case in CASES:
        yield from _nouns(case)
        yield from _places(case)
    for form in FORMS:
        yield from _agreeing(form)


def _rows(role: str, conditional: bool = False) -> list[Row]:
    return [row for row in table("abbreviations") if row["role"] == role and bool(row["next"]) == conditional]


def _expansions(rows: list[Row], reading: Callable[[Row], str]) -> Fst:
    """A lone capital before a dot is an initial, so it never stands for a one-letter abbreviation."""
    pairs = []
    for row in rows:
        written, spoken = row["written"], reading(row)
        if spoken:
            pairs.append((written, spoken))
            if written[0].islower() and written[1] != "." and capitalized(written) not in _ALL_WRITTEN:
                pairs.append((capitalized(written), capitalized(spoken)))
    return one_of(cross(abbreviation(written), spoken) for written, spoken in pairs)


_ALL_WRITTEN = {row["written"] for row in table("abbreviations")}


def _dotted(rows: list[Row], dotted: bool) -> list[Row]:
    return [row for row in rows if row["written"].endswith(".") == dotted]


def _only_before(row: Row) -> Fst:
    return seq(maybe(GAP), one_of(row["next"].split()))


def _fixed() -> Iterator[Rule]:
    def plain(row: Row) -> str:
        return row["reading"]

    rows = _rows("fixed") + _rows("closing")
    yield Rule("abbreviation", "fixed", _expansions(_dotted(rows, True), plain), before=_START, cost=USUAL + 200)
    yield Rule(
        "abbreviation", "fixed", _expansions(_dotted(rows, False), plain), before=_START, after=_END, cost=SPECIFIC
    )
    with_stop = _expansions(_rows("closing"), lambda row: row["reading"] + ".")
    yield Rule("abbreviation", "closing", with_stop, before=_START, after=Context(seq(GAP, UPPER)), cost=SPECIFIC)
    for row in _rows("fixed", conditional=True):
        after = Context(seq(_only_before(row), DIGIT, DIGIT))
        yield Rule("abbreviation", "fixed", _expansions([row], plain), before=_START, after=after, cost=USUAL)
    number = Context(seq(maybe(GAP), DIGIT))
    yield Rule("abbreviation", "label", _expansions(_rows("label"), plain), before=_START, after=number, cost=USUAL)


def _inflected(case: Case) -> Callable[[Row], str]:
    return lambda row: Phrase(row["reading"]).inflected(case)


@cache
def _governed(case: Case) -> Context:
    return Context(*by_preposition(case, NOM).cues, unless=_IN_A_WORD)


def _nouns(case: Case) -> Iterator[Rule]:
    for dotted, after in (True, _ANYTHING), (False, _END):
        body = _expansions(_dotted(_rows("noun"), dotted), _inflected(case))
        yield Rule("abbreviation", f"noun.{case}", body, before=_governed(case), after=after, cost=USUAL + 150)
    if case is INS:
        contacts = [row for row in _rows("noun") if row["written"] in ("tel.", "mob. tel.", "faks.", "el. p.", "adr.")]
        verb = seq(any_case("skambin kreip teirau registr susisiek praneš rašy informacij".split()), WORD)
        asked = Context(seq(verb, GAP, maybe(one_of("galima", "mums", "nemokamu", "teikiama"), GAP)))
        yield Rule("abbreviation", "noun.ins", _expansions(contacts, _inflected(INS)), before=asked, cost=USUAL)
    language = Context((PRIOR[case], after_word(words("language"), seq())))
    if case in (NOM, GEN):
        after = Context(ANY_NOUN_NEXT) if case is GEN else Context((LISTED, ""))
        yield Rule(
            "abbreviation",
            f"language.{case}",
            cross("k.", Phrase("{kalba}").inflected(case)),
            before=language,
            after=after,
            cost=SPECIFIC - 100,
        )


def _places(case: Case) -> Iterator[Rule]:
    """Vilniaus g. 5 names an address, Vilniaus r. savivaldybė owns what follows, and else it says where."""
    genitive = ending_in("o aus ies ens os ės ų", UPPER)
    name = seq(one_of(genitive, ending_in("osios")), GAP)
    prior = PRIOR[case]
    before = Context(
        (NO_EVIDENCE + prior, seq(WORD_START, name)),
        (prior, after_word(definite_preposition(case), seq(repeat(one_of(INITIAL, seq(genitive, GAP)), 0), name))),
    )
    address = seq(maybe(GAP), DIGIT)
    cues = {
        NOM: [(DECISIVE, address)],
        GEN: [
            (STRONG, ANY_NOUN_NEXT),
            (STRONG, seq(GAP, one_of("mer", "apylink", "polic", "sankryž", "administr", "vyriaus"))),
        ],
        LOC: [(STRONG + 15, seq(GAP, LOWER))],
    }
    after = Context((LISTED, ""), *cues.get(case, []))
    yield Rule(
        "abbreviation",
        f"place.{case}",
        _expansions(_rows("place"), _inflected(case)),
        before=before,
        after=after,
        cost=SPECIFIC,
    )


@cache
def _name_cues(form: Form) -> list[tuple[int, Fst]]:
    """The name's ending, past initials and other titles. A surname shows gender better than a first name."""
    titles = one_of(abbreviation(row["written"]) for row in _rows("title") + _rows("adjective"))
    lead = seq(maybe(GAP), repeat(one_of(INITIAL, seq(titles, maybe(GAP))), 0)).optimize()
    name = one_of(by_ending(form, certainty, "upper") for certainty in ("sure", "doubtful"))
    surname = ending_in([Phrase(f"{{{each}}}").inflected(form.case) for each in ("ienė", "ytė", "aitė", "ūtė")], UPPER)
    cues = [] if form.case is LOC else [(LISTED, next_word(name, lead=lead))]
    return cues + ([(STRONG, next_word(surname, maybe(CAPITALIZED, GAP), lead))] if form.gender is FEM else [])


def _agreeing(form: Form) -> Iterator[Rule]:
    def reading(row: Row) -> str:
        own, other = (row["reading"], row["feminine"])[:: 1 if form.gender is MASC else -1]
        return Phrase(own or other).inflected(form.case, form.plural)

    def rule(name: str, rows: list[Row], after: Context, cost: int = USUAL) -> Rule:
        body = _expansions(rows, reading)
        return Rule("abbreviation", f"{name}.{form}", body, before=_governed(form.case), after=after, cost=cost)

    names = [] if form.plural else _name_cues(form)
    is_default = form.gender is MASC and not form.plural
    default = [(NOTHING, one_of(""))] if is_default else []
    if not form.plural:
        titles = _rows("title")
        yield rule("title", [row for row in titles if row["written"] != "p."], Context(*names, *default))
        capital = [(NOTHING, seq(maybe(GAP), UPPER))] if is_default else []
        yield rule("title", [row for row in titles if row["written"] == "p."], Context(*names, *capital))
    yield rule("adjective", _rows("adjective"), Context(*names, *agreeing(form), *default))
    yield rule("modifier", _rows("modifier"), Context(*(cue for cue in agreeing(form) if cue[0] < DOUBTFUL_ENDING)))
    for row in _rows("adjective", conditional=True):
        nouns = [noun for noun in map(word, row["next"].split()) if noun.gender is form.gender]
        expected = one_of(noun.inflected(form.case, form.plural) for noun in nouns)
        yield rule("adjective", [row], Context(next_word(expected, lead=maybe(GAP))), SPECIFIC + form.plural)
