"""Roman numerals. A lone letter, or one that also spells a word, needs a noun or a ruler's name beside it."""

from collections.abc import Iterator
from functools import cache

from textnorm.fst.build import (
    DIGIT,
    Context,
    Fst,
    Rule,
    cross,
    insert,
    mapping,
    maybe,
    one_of,
    repeat,
    seq,
    unpacked,
    without,
)

from ...common.digits import between, roman, to_roman
from ...common.latin import ANY_BYTE, GAP, LINE_EDGE, SPACE, WORD_END, WORD_START, capitalized
from ...common.tiers import SPECIFIC, USUAL
from ..agreement import ANY_NOUN_NEXT, DECISIVE, LISTED, LISTED_LATER, NOTHING, STRONG, agreeing, head_noun, next_word
from ..government import CONJUNCTION, NO_EVIDENCE, after_word, by_preposition, definite_preposition
from ..morphology import CASES, FEM, FORMS, GEN, LOC, MASC, NOM, SINGULAR_FORMS, Case, Form, Phrase, word
from ..nouns import CLEAR_MODIFIER, by_ending, known
from ..numerals import cardinal, ordinal
from ..writing import LETTER, LOWER, UPPER, WORD, ending_in, listed, words
from .ordinals import NUMBERED, ORDINAL_DASH, references, with_ending
from .styles import STYLES

SMALL = roman(range(1, 40))
# Only I, V and X, two or more of them. XXX is more often no number.
CLEAR = roman(value for value in range(1, 40) if value != 30 and len(to_roman(value)) > 1)
_LARGE = roman(value for value in range(40, 100) if len(to_roman(value)) > 1)
# Long enough that no word or acronym spells it
_LONG = roman(value for value in range(40, 2200) if len(to_roman(value)) > 3)
_AGREEING = one_of(CLEAR, _LONG @ between(1, 99))
IN_A_CODE = one_of(ordinal(one_of(CLEAR, _LARGE), Form(NOM, MASC)), cardinal(_LONG @ between(100, 2199)))
_NOUNS = NUMBERED | {
    "d.": Phrase("{dalis/ies}"),
    "t.": Phrase("{tomas}"),
    "gr.": Phrase("{grupė}"),
    "psl.": Phrase("{puslapis}"),
}
_START, _END = Context(WORD_START), Context(WORD_END)


def rules() -> Iterator[Rule]:
    for pronominal, style in STYLES:
        for form in FORMS:
            yield from _before_noun(form, pronominal, style)
        for form in SINGULAR_FORMS:
            yield from references("roman", _small(form, pronominal), _NOUNS, form, style)
        for case in CASES:
            yield from _centuries(case, pronominal, style)
    # X-100 becomes X-šimtas, which is no way to write dešimtas.
    usual = seq(repeat(UPPER), "-", without(LOWER, "š"), maybe(WORD))
    yield Rule(
        "roman",
        "ending",
        with_ending(SMALL),
        only=usual,
        before=_START,
        after=Context(WORD_END, unless="-"),
        cost=SPECIFIC,
    )
    for form in SINGULAR_FORMS:
        yield from _names(form)
    yield from _others()


@cache
def _small(form: Form, pronominal: bool) -> Fst:
    return ordinal(SMALL, form, pronominal)


@cache
def _after_clear(form: Form) -> Context:
    default = [(NOTHING, WORD_END)] if form.gender is MASC and not form.plural else []
    head = [] if form.case is GEN else [(LISTED_LATER + 3 * form.plural, head_noun(form))]
    return Context(*agreeing(form), *head, *default)


@cache
def _after_doubtful(form: Form) -> Context:
    """Nr. and § are read after a lone letter, so their words must not then make it a numeral."""
    other = maybe(CONJUNCTION, one_of(map(to_roman, range(1, 40))))
    plural = known(form._replace(plural=True), "legal", "ranked")
    return Context(
        (LISTED, next_word(without(known(form, "numbered", "graded"), "numeris", "paragrafas"), lead=seq(other, GAP))),
        (LISTED + 1, next_word(plural, lead=seq(CONJUNCTION, one_of(map(to_roman, range(1, 40))), GAP))),
    )


def _before_noun(form: Form, pronominal: bool, style: dict[str, str]) -> Iterator[Rule]:
    before = by_preposition(form.case, NOM)
    clear = ordinal(_AGREEING, form, pronominal)
    yield Rule("roman", f"agreeing.{form}", clear, before=before, after=_after_clear(form), cost=USUAL, when=style)
    singular = _small(form._replace(plural=False), pronominal)
    span = [singular, ORDINAL_DASH, singular]
    yield Rule("roman", f"range.{form}", span, before=before, after=_after_clear(form), cost=USUAL, when=style)
    if not form.plural:
        any_numeral = ordinal(one_of(SMALL, _LARGE), form, pronominal)
        after = _after_doubtful(form)
        yield Rule("roman", f"numbered.{form}", any_numeral, before=before, after=after, cost=USUAL - 5, when=style)


@cache
def _after_century(case: Case) -> Context:
    if case is not GEN:
        return Context((LISTED, WORD_END))
    noun_like = without(one_of(CLEAR_MODIFIER, ending_in("ija ūra ika is ys ai ų")), words("stop"))
    part = one_of("pradž", "pabaig", "vidur", "pirm", "antr", "sandūr", "pr.", "pab.", "vid.", DIGIT, "I")
    return Context(
        (LISTED, WORD_END), (DECISIVE, seq(GAP, part)), (STRONG, ANY_NOUN_NEXT), (STRONG, next_word(noun_like))
    )


def _centuries(case: Case, pronominal: bool, style: dict[str, str]) -> Iterator[Rule]:
    """a. is a century, or after a small number a floor."""
    form = Form(case, MASC)
    century = ordinal(one_of(roman(range(1, 26)), between(10, 22)), form, pronominal)
    first = one_of(century, ordinal(between(1, 9), form, pronominal))
    before, after = by_preposition(case, LOC), _after_century(case)
    noun = cross(seq(maybe(GAP), "a."), f" {word('amžius').inflected(case)}")
    joint = one_of(ORDINAL_DASH, seq(SPACE, "ir", SPACE))
    for name, body in ("century", [century, noun]), ("centuries", [first, joint, century, noun]):
        yield Rule("date", f"{name}.{case}", body, before=before, after=after, cost=SPECIFIC, when=style)
    if case is GEN:
        until = Context(seq(GAP, "iki", GAP, one_of(map(to_roman, range(1, 26))), maybe(GAP), "a."))
        yield Rule("date", "century.from", century, before=_START, after=until, cost=SPECIFIC, when=style)
    floor = ordinal(one_of(roman(range(1, 6)), between(1, 9)), form, pronominal)
    floor_noun = cross(seq(maybe(GAP), "a."), f" {word('aukštas').inflected(case)}")
    era = seq(GAP, one_of("pradž", "pabaig", "vidur", "pr.", "po Kr", "prieš Kr", "m. e", "p. m", "pab.", "vid."))
    after = Context(WORD_END, unless=era)
    before = by_preposition(case, NOM)
    yield Rule(
        "reference", f"floor.{case}", [floor, floor_noun], before=before, after=after, cost=SPECIFIC - 100, when=style
    )
    early = ordinal(between(1, 9), form, pronominal)
    before = by_preposition(case, LOC)
    yield Rule(
        "date", f"century.{case}", [early, noun], before=before, after=_after_century(case), cost=SPECIFIC, when=style
    )


def _names(form: Form) -> Iterator[Rule]:
    """The pronominal ordinal is part of the name: Petras Pirmasis, Antrasis pasaulinis karas."""
    titled = unpacked(_small(form, True)) @ seq(
        one_of(cross(each, each.upper()) for each in "pkatšdv"), repeat(one_of(LETTER, " "), 0)
    )
    rulers = [word(name) for name in listed("words", "ruler")]
    ruler = one_of(each.inflected(form.case) for each in rulers if each.gender is form.gender)
    named = Context(
        (NO_EVIDENCE, after_word(ruler, seq())), after_word(definite_preposition(form.case), seq(ruler, GAP))
    )
    # In mid-line, a dot may make the letter an initial.
    after = Context(WORD_END, unless=seq(".", maybe(GAP), without(ANY_BYTE, " ", LINE_EDGE)))
    yield Rule("roman", f"ruler.{form}", titled, before=named, after=after, cost=SPECIFIC + 60)
    yield Rule("roman", f"ruler.{form}", titled, only=CLEAR, before=named, after=_END, cost=SPECIFIC + 60)
    if form.case is not LOC:
        name = one_of(by_ending(form, certainty, "upper") for certainty in ("sure", "doubtful"))
        before = Context(seq(LETTER, GAP, name, GAP))
        yield Rule("roman", f"name.{form}", titled, only=CLEAR, before=before, after=_END, cost=USUAL + 112)
    if form.gender is MASC:
        adjective = word("pasaulinis/adj").inflected(form.case)
        war = Context(next_word(one_of(adjective, capitalized(adjective))))
        yield Rule("roman", f"world-war.{form.case}", titled, before=_START, after=war, cost=SPECIFIC)


def _others() -> Iterator[Rule]:
    first = Form(NOM, MASC)
    line_start = Context(seq(LINE_EDGE, maybe(GAP)))
    # "I. ĮVADAS" is a heading, but "I. Kantas" a person.
    capitals = Context(seq(".", GAP, UPPER, UPPER, UPPER, UPPER, UPPER))
    yield Rule("roman", "heading", ordinal(SMALL, first), before=line_start, after=capitals, cost=SPECIFIC)
    yield Rule("roman", "long", cardinal(_LONG), before=_START, after=_END, cost=USUAL + 250)
    weekdays = enumerate(listed("words", "weekday"), 1)
    day = mapping((to_roman(number), word(name).inflected(GEN)) for number, name in weekdays)
    hours = Context(seq(maybe(":"), GAP, repeat(DIGIT), one_of(":", ".", "-", " -")))
    week = [insert("nuo "), day, cross("-", " iki "), day]
    yield Rule("date", "weekdays", week, before=_START, after=hours, cost=SPECIFIC)
    part, total = _small(Form(NOM, FEM), False), cardinal(SMALL, GEN)
    with_noun = [part, cross("/", " dalis iš "), total, cross(seq(GAP, "d."), "")]
    yield Rule("roman", "part-of", with_noun, before=_START, after=Context(WORD_END), cost=SPECIFIC)
    yield Rule("roman", "part-of", [part, cross("/", " iš "), total], before=_START, after=_END, cost=SPECIFIC)
