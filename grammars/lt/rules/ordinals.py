"""Ordinals in Arabic digits: with a written ending, before a singular noun, and in references."""

from collections import defaultdict
from collections.abc import Callable, Iterator
from functools import cache
from itertools import product

from textnorm.fst.build import (
    DIGIT,
    Context,
    Fst,
    Rule,
    cross,
    delete,
    insert,
    maybe,
    one_of,
    repeat,
    seq,
    unpacked,
    without,
)

from ...common.digits import between, integer
from ...common.latin import ANY_BYTE, ANY_SPACE, DASH, GAP, LINE_EDGE, SPACE, WORD_END, WORD_START, abbreviation
from ...common.tiers import SPECIFIC, USUAL
from ..agreement import ANY_NOUN_NEXT, DECISIVE, LISTED, STRONG, next_word, ranking
from ..government import CONJUNCTION, by_preposition, governed
from ..morphology import CASES, FEM, FEW, FORMS, GEN, LOC, MASC, NOM, ONE, SINGULAR_FORMS, Case, Form, Gender, Phrase
from ..nouns import known, known_in
from ..numerals import ENDS_AS, MOST_DIGITS, SHORT, cardinal, cardinal_words, ordinal, ordinal_words, scale_word
from ..writing import LETTER, LOWER, WORD, ending_in, listed, table
from .styles import STYLES

# Ordinals in a range follow one another, since the first is complete by its ending.
ORDINAL_DASH = cross(DASH, " ").optimize()
NUMBERED = {row["written"]: Phrase(row["reading"]) for row in table("abbreviations") if row["role"] == "numbered"}
_JOINT = one_of(ORDINAL_DASH, seq(SPACE, "ir", SPACE))
_DOOR_LETTER = one_of(list("ABCDE"))
_POSITIVE = without(SHORT, "0")
_START, _END = Context(WORD_START), Context(WORD_END)


def rules() -> Iterator[Rule]:
    yield from _with_endings()
    for pronominal, style in STYLES:
        for form in SINGULAR_FORMS:
            yield from _before_noun(form, pronominal, style)
            yield from references("reference", _short(form, pronominal), NUMBERED, form, style)
            listing = [_list(form, pronominal), _short(form, pronominal)]
            yield from _abbreviated("reference", listing, NUMBERED, form._replace(plural=True), style)
            yield from _parts_of_an_article(form, pronominal, style)
    yield from _list_items()


@cache
def _short(form: Form, pronominal: bool) -> Fst:
    return ordinal(_POSITIVE, form, pronominal)


def _endings(spoken: str) -> list[str]:
    return [spoken[start:] for start in range(1, len(spoken))]


def _reinflected(number: Fst, readings: dict[tuple[str, str], str]) -> Fst:
    """Also reads a hyphen and an ending. `readings` gives the last word to say for a last word and an ending."""
    endings = defaultdict(list)
    for (plain, ending), spoken in readings.items():
        endings[plain, spoken].append(ending)
    last = one_of(
        seq(delete(seq(plain, "-", one_of(each))), insert(spoken)) for (plain, spoken), each in endings.items()
    )
    return seq(unpacked(number), "-", WORD) @ seq(repeat(seq(WORD, " "), 0), last).rmepsilon()


@cache
def _ordinal_endings() -> dict[tuple[int, str], tuple[Form, bool]]:
    """The form that an ending gives to a one-word ordinal. Where several fit, the shortest word wins."""
    forms: dict[tuple[int, str], tuple[Form, bool]] = {}
    for value in ordinal_words(FORMS[0], False):
        readings = {shown: ordinal_words(*shown)[value] for shown in product(FORMS, (False, True))}
        for shown, spoken in sorted(readings.items(), key=lambda reading: (reading[0][1], len(reading[1]))):
            for ending in _endings(spoken):
                forms.setdefault((value, ending), shown)
    return forms


def with_ending(written: Fst, wanted: Callable[[Form, bool], bool] = lambda form, pronominal: True) -> Fst:
    """5-asis, 2004-ųjų, II-oji: the ordinal in the form that its written ending shows."""
    plain = Form(NOM, MASC)
    readings = {
        (ordinal_words(plain, False)[value], ending): ordinal_words(*form)[value]
        for (value, ending), form in _ordinal_endings().items()
        if wanted(*form)
    }
    return _reinflected(ordinal(written, plain, large=True), readings)


def _with_endings() -> Iterator[Rule]:
    """Where an ending fits several words, the plain ordinal goes first, then the cardinal: 5-as, 5-is, 5-asis."""
    any_number, small, years = integer(MOST_DIGITS), between(1, 99), between(1900, 2099)
    plain = with_ending(any_number, lambda _, pronominal: not pronominal)
    yield Rule("ordinal", "ending", plain, after=_END, cost=SPECIFIC)
    definite = with_ending(any_number, lambda _, pronominal: pronominal)
    yield Rule("ordinal", "ending.pronominal", definite, after=_END, cost=SPECIFIC + 30)
    for shown in dict.fromkeys(form for (value, _), form in _ordinal_endings().items() if 0 < value < 100):
        numbers = one_of(small, [years] if shown[0].plural and shown[0].gender is MASC else [])
        last = with_ending(numbers, lambda *form, shown=shown: form == shown)
        body = [_short(*shown), ORDINAL_DASH, last]
        yield Rule("ordinal", f"range.ending.{shown[0]}", body, before=_START, after=_END, cost=SPECIFIC)
    for case, gender, plural_only in product(CASES, Gender, (False, True)):
        last_words = list(cardinal_words(case, gender, plural_only).values())
        last_words += [[scale_word(zeros, case, count)] for zeros in (2, 3) for count in (ONE, FEW)]
        # 6-i is šešti or šeši. Only 6-eri is the plural-only numeral.
        readings = {
            (variants[0], ending): spoken
            for variants in last_words
            for spoken in variants
            for ending in _endings(spoken)
            if not plural_only or "er" in ending or "ej" in ending
        }
        body = [_reinflected(cardinal(between(0, 1000), case, gender, plural_only), readings)]
        yield Rule("cardinal", f"ending.{gender}.{case}", body, after=_END, cost=SPECIFIC + 10 + CASES.index(case))
    # 16-os is šešiolikos, an age or a count, unless a feminine singular follows.
    teens = seq(cardinal(between(11, 19), GEN), delete("-os"))
    singular = Context(WORD_END, unless=next_word(ending_in("os ės ies", LETTER)))
    yield Rule("cardinal", "ending.teens.gen", teens, after=singular, cost=SPECIFIC - 10)


def _before_noun(form: Form, pronominal: bool, style: dict[str, str]) -> Iterator[Rule]:
    before = governed(form.case)
    # Before any singular only a small number is likely to be a rank: 44 rate, but Boeing 737 lėktuvas.
    small = ordinal(without(between(2, 99), ENDS_AS[ONE]), form, pronominal)
    number = _short(form, pronominal)
    yield Rule("ordinal", f"singular.{form}", small, before=before, after=ranking(form, FEW), cost=USUAL, when=style)
    yield Rule("ordinal", f"numbered.{form}", number, before=before, after=ranking(form, ONE), cost=USUAL, when=style)
    lettered = [number, insert(" "), _DOOR_LETTER]
    yield Rule(
        "ordinal", f"lettered.{form}", lettered, before=before, after=ranking(form, ONE), cost=SPECIFIC, when=style
    )

    # 1, 2 ir 3 dalyse: a plural of parts that are cited by number. A bare range may as well count them.
    cited = known(form._replace(plural=True), "legal")
    anywhere = one_of(cited, known(form, "numbered"))
    listing = [_list(form, pronominal), number]
    yield Rule("ordinal", f"list.{form}", listing, before=before, after=_next(anywhere), cost=USUAL, when=style)
    in_range = one_of(known(form, "numbered"), [cited] if form.case in (LOC, GEN) else [])
    in_range = one_of(in_range, [known(form._replace(plural=True), "ranked")] if form.case is not NOM else [])
    span = [number, ORDINAL_DASH, number]
    after = _next(without(in_range, ending_in("os ės"), known_in("measure", cases=(GEN,)), "puslapių", "eilučių"))
    yield Rule("ordinal", f"range.{form}", span, before=before, after=after, cost=SPECIFIC, when=style)


def _next(word: Fst) -> Context:
    return Context((LISTED, next_word(word)))


@cache
def _list(form: Form, pronominal: bool) -> Fst:
    """All but the last number of "1, 2 ir 3"."""
    number = ordinal(between(1, 299), form, pronominal)
    return seq(
        repeat(seq(number, ",", SPACE), 0), number, one_of(seq(",", SPACE), seq(SPACE, one_of("ir", "bei"), SPACE))
    ).optimize()


@cache
def _after_reference(case: Case) -> Context:
    """A part of a part puts the first in the genitive: 5 str. 2 d."""
    smaller = one_of("d.", "p.", "pkt.", "dal", "punkt", "papunk", "pastraip", "str")
    cues = [(LISTED, seq())]
    if case is GEN:
        numbers = seq(repeat(DIGIT), repeat(seq(one_of(CONJUNCTION, DASH), repeat(DIGIT)), 0))
        cues += [
            (DECISIVE, seq(GAP, numbers, maybe(GAP), smaller)),
            (STRONG, ANY_NOUN_NEXT),
            (STRONG, seq(GAP, "nuostat")),
        ]
    if case is LOC:
        cues.append((STRONG, seq(GAP, maybe(one_of("yra", "buvo"), GAP), one_of(listed("words", "provision")))))
    return Context(*cues)


def references(
    kind: str, number: Fst, nouns: dict[str, Phrase], form: Form, style: dict[str, str], before: Context | None = None
) -> Iterator[Rule]:
    """An ordinal, or two, before an abbreviated noun: 5 str., 5–7 str., II sk."""
    yield from _abbreviated(kind, [number], nouns, form, style, before)
    yield from _abbreviated(kind, [number, _JOINT, number], nouns, form._replace(plural=True), style, before)


def _abbreviated(
    kind: str,
    numbers: list[Fst],
    nouns: dict[str, Phrase],
    form: Form,
    style: dict[str, str],
    before: Context | None = None,
) -> Iterator[Rule]:
    """A left context of its own makes a rule more specific."""
    readings = [
        cross(abbreviation(written), noun.inflected(form.case, form.plural))
        for written, noun in nouns.items()
        if noun.head.gender is form.gender
    ]
    yield Rule(
        kind,
        f"abbreviated.{form}",
        [*numbers, ANY_SPACE, one_of(readings)],
        before=before or by_preposition(form.case, NOM, "modifiers"),
        after=_after_reference(form.case),
        cost=SPECIFIC - 200 if before else SPECIFIC,
        when=style,
    )


def _parts_of_an_article(form: Form, pronominal: bool, style: dict[str, str]) -> Iterator[Rule]:
    """After an article, d. is dalis and p. is punktas."""
    nouns = {"d.": Phrase("{dalis/ies}"), "p.": Phrase("{punktas}")}
    before = _after_article(form.case)
    yield from references("reference", _short(form, pronominal), nouns, form, style, before)


@cache
def _after_article(case: Case) -> Context:
    article = seq(one_of("straipsnio", "dalies", "taisyklių", "nuostatų", "aprašo", "sutarties", "priedo"), GAP)
    ends_with_article = seq(repeat(ANY_BYTE, 0), article).optimize()
    cues = by_preposition(case, NOM, "modifiers").cues
    return Context((cues[0][0], article), *((cost, cue @ ends_with_article) for cost, cue in cues[1:]))


def _list_items() -> Iterator[Rule]:
    """1. is pirmas, and 1) is pirma."""
    line_start = seq(LINE_EDGE, repeat(one_of(" ", "\t"), 0))
    item = between(1, 299)
    heading = Context(seq(".", one_of(" ", "\t"), maybe(GAP), one_of(LETTER, "„")))
    yield Rule(
        "ordinal", "heading", ordinal(item, Form(NOM, MASC)), before=Context(line_start), after=heading, cost=SPECIFIC
    )
    neuter = ordinal(between(1, 99), Form(NOM, FEM))
    opens = Context(line_start, seq(one_of(":", ";"), GAP))
    yield Rule("ordinal", "item", neuter, before=opens, after=Context(")"), cost=SPECIFIC)
    follows = Context(seq(WORD, WORD, WORD, CONJUNCTION))
    yield Rule("ordinal", "item", neuter, before=follows, after=Context(seq(")", GAP, LOWER)), cost=SPECIFIC)
