"""What the words on the right say about a number: its case and gender, and whether it counts or ranks."""

from functools import cache

from textnorm.fst.build import DIGIT, Context, Fst, maybe, one_of, repeat, seq, without

from ..common.latin import DASH, GAP, NUMBER_END, WORD_END
from .government import CONJUNCTION
from .morphology import ACC, CASES, DAT, FEM, FEW, GEN, INS, LOC, MANY, MASC, NOM, ONE, Case, Count, Form, Gender
from .nouns import (
    ANY_MODIFIER,
    CLEAR_MODIFIER,
    FEMININE_MODIFIER,
    PLURAL_MODIFIER,
    by_ending,
    each_then_gap,
    endings,
    genitive_plural,
    guessed,
    known,
    known_in,
)
from .numerals import ENDS_AS
from .writing import ending_in, words

# The cost of each kind of evidence, on the scale of `government`, where a preposition is worth 40.
DECISIVE = 0  # 10 metrų aukščio: overrules a preposition
STRONG = 25  # 20 metų vyras: overrules a verb, but no preposition
HEAD_NOUN = 55  # 2 komandos nariai: the first noun is only a modifier
LISTED = 60
LISTED_LATER = 65
SURE_ENDING = 70
SURE_ENDING_LATER = 75
DOUBTFUL_ENDING = 80
DOUBTFUL_ENDING_LATER = 85
UNLIKELY = 88
NOTHING = 150

Cues = list[tuple[int, Fst]]

_JOINT = one_of(CONJUNCTION, seq(GAP, "iki", GAP), DASH)
EQUALS_NEXT = seq(maybe(GAP), "=").optimize()  # 5-3=2 is no range
_NUMBER = seq(repeat(DIGIT), maybe(",", repeat(DIGIT)))
# In "2 ar 3 dienas" both numbers agree with the noun. After "2 ar 10" the noun shows only its gender.
_OTHER_NUMBERS = repeat(seq(_JOINT, _NUMBER), 0)
_TO_NOUN = seq(maybe(_OTHER_NUMBERS, _JOINT, one_of(ENDS_AS[ONE], ENDS_AS[FEW])), GAP).optimize()
_TO_GENITIVE = seq(_OTHER_NUMBERS, maybe(GAP, "iš", GAP, _NUMBER), GAP).optimize()


def _starting_with(first: Fst) -> Fst:
    return seq(first, GAP, each_then_gap(ANY_MODIFIER, 0)).optimize()


_CLEAR, _FEMININE, _PLURAL = map(_starting_with, (CLEAR_MODIFIER, FEMININE_MODIFIER, PLURAL_MODIFIER))


def next_word(word: Fst, between: Fst | str = "", lead: Fst = GAP) -> Fst:
    """A right cue: a whole word, after `lead` and whatever stands `between`."""
    return seq(lead, between, word, WORD_END).optimize()


@cache
def _noun_in(form: Form, plural_only: bool) -> Cues:
    """The evidence that the counted noun is in this form."""

    def cue(word: Fst, between: Fst | str = "") -> Fst:
        return next_word(word, between, _TO_NOUN)

    listed = known(form, plural_only=plural_only)
    plural = form._replace(plural=True) if plural_only else form
    sure, doubtful = guessed(plural, "sure"), guessed(plural, "doubtful")
    after_feminine = {NOM: HEAD_NOUN, ACC: HEAD_NOUN, GEN: DOUBTFUL_ENDING + 2}.get(form.case, LISTED_LATER + 3)
    # A feminine nominative plural looks like one more genitive.
    after_plural = LISTED_LATER + (0 if form.case is GEN else 7 if (form.case, form.gender) == (NOM, FEM) else 4)
    cues = [
        (LISTED, cue(listed)),
        (LISTED_LATER, cue(listed, _CLEAR)),
        (after_feminine, cue(listed, _FEMININE)),
        (after_plural, cue(listed, _PLURAL)),
    ]
    if plural_only:
        adjective = ending_in(endings(plural, "sure") + endings(plural, "doubtful"))
        return [*cues, (LISTED + 1, cue(listed, seq(adjective, GAP)))]
    return [
        *cues,
        (SURE_ENDING, cue(sure)),
        (DOUBTFUL_ENDING, cue(doubtful)),
        (SURE_ENDING_LATER, cue(sure, _CLEAR)),
        (DOUBTFUL_ENDING_LATER - 3, cue(doubtful, _CLEAR)),
        (DOUBTFUL_ENDING + (3 if form.case is GEN else -2), cue(sure, _FEMININE)),
        (DOUBTFUL_ENDING_LATER, cue(doubtful, _FEMININE)),
    ]


@cache
def _gender_from_genitive(gender: Gender, plural_only: bool) -> Fst:
    modifiers = maybe(one_of(_CLEAR, _FEMININE))
    return next_word(known(Form(GEN, gender, True), plural_only=plural_only), modifiers, _TO_GENITIVE)


def attribute(unit: Fst | str = "", time: Fst | str | None = None) -> Cues:
    """A measure that describes the noun after it is in the genitive: 10 m aukščio, 20 eurų bauda, 5 m. vaikas.

    `unit` is what stands between the number and that noun. `time` is the same for a length of time, which
    alone can describe a person.
    """
    not_genitive = tuple(case for case in CASES if case is not GEN)
    dimension = one_of(known_in("dimension", cases=(GEN,), plurals=(False,)), "greičiu", "atstumu", "spinduliu")
    adjective = maybe(one_of(ending_in("inis inė inį inę iniu ine iniam inei"), "žemės"), GAP)
    cues = [
        (DECISIVE, next_word(dimension, "", seq(unit, GAP))),
        (STRONG, next_word(known_in("measured", cases=not_genitive), adjective, seq(unit, GAP))),
    ]
    if time is not None:
        person = one_of(known_in("person", cases=not_genitive), known_in("person", plurals=(False,)))
        cues.append((STRONG, next_word(person, "", seq(time, GAP))))
    return cues


def comparison(lead: Fst | str = "") -> Cues:
    """A difference is in the instrumental: 5 proc. daugiau."""
    return [(STRONG, next_word(words("comparative"), "", seq(lead, GAP)))]


@cache
def _genitive_follows(case: Case) -> Cues:
    """After 10, 20 or 100 the noun is in the genitive whatever the phrase's case, so it says little."""
    unit = seq(GAP, each_then_gap(genitive_plural("measure"), 0, 1), genitive_plural("time", "measure")).optimize()
    cues = [(LISTED, _any_genitive())]
    if case is GEN:
        # po 10 metų is "after", and po 10 eurų is "each".
        cues += [
            (LISTED - 3, next_word(genitive_plural("time", "distance"))),
            *attribute(unit, seq(GAP, one_of("metų", "mėnesių"))),
        ]
    if case is ACC:
        cues.append((STRONG + 15, next_word(one_of("kartų"))))
    if case is INS:
        cues += comparison(without(unit, seq(GAP, "kartų")))
    return cues


@cache
def _any_genitive() -> Fst:
    return next_word(ending_in("ų"), each_then_gap(ANY_MODIFIER, 0), _TO_GENITIVE)


@cache
def counting(case: Case, gender: Gender, plural_only: bool, count: Count) -> Context:
    """The right context of a cardinal."""
    form = Form(case, gender, plural=True)
    if count is MANY:
        cues = list(_genitive_follows(case))
        if case in (DAT, INS, LOC):
            plurals = [one_of(known(each), guessed(each, "sure")) for each in (form, form._replace(gender=FEM))]
            cues.append((SURE_ENDING_LATER, next_word(one_of(plurals), maybe(one_of(_CLEAR, _FEMININE)))))
    elif count is FEW or plural_only:
        cues = list(_noun_in(form, plural_only))
    else:
        # The plural is for the first number of "1 ar 2 dienas".
        plural = [(cost + 12, cue) for cost, cue in _noun_in(form, False)]
        cues = _noun_in(form._replace(plural=False), False) + plural
    if count is not MANY:
        cues.append((UNLIKELY + 20, _gender_from_genitive(gender, plural_only)))
    if gender is FEM and not plural_only:
        cues.append((DOUBTFUL_ENDING, next_word(without(words("day-part"), "dienos"))))
    if gender is MASC and not plural_only:
        cues.append((NOTHING, NUMBER_END))
    return Context(*cues, unless=EQUALS_NEXT)


@cache
def counting_part(case: Case) -> Context:
    """The right context of a decimal or a fraction, whose noun is always in the genitive singular."""
    unit = seq(GAP, known_in("time", "measure", cases=(GEN,)))
    described = [(cost + NOTHING - LISTED, cue) for cost, cue in attribute(unit)] if case is GEN else []
    # 1,2,3 is a list, and 1/2/3 no fraction.
    return Context((NOTHING, NUMBER_END), *described, unless=seq(one_of(",", "/"), DIGIT))


@cache
def ranking(form: Form, count: Count) -> Context:
    """The right context of an ordinal in bare digits: a singular where a cardinal would take a plural."""
    cues = [(LISTED - 8, next_word(known(form, "numbered")))]
    if form.case is GEN and form.gender is FEM:
        # Here the singular looks like the nominative plural: 5 klasės mokiniai, but 5 vietos.
        numbered = known(form, "numbered")
        not_a_verb = without(ending_in("s ai i ų ą į ę ui oje ė"), words("stop"))
        cues = [
            (LISTED - 8, next_word(without(numbered, ending_in("os ės")))),
            (HEAD_NOUN - 8, seq(GAP, known(form, "ranked"), GAP, not_a_verb, WORD_END).optimize()),
        ]
    if count is not ONE:
        cues.append((UNLIKELY if form.case is GEN else SURE_ENDING + 2, next_word(known(form))))
        if form.case is not GEN:
            cues.append((DOUBTFUL_ENDING - 3, next_word(guessed(form, "sure"))))
    return Context(*cues)


@cache
def agreeing(form: Form) -> Cues:
    """The evidence that the noun after an adjective or a Roman numeral is in this form."""
    listed = one_of(known(form), [known(form, plural_only=True)] if form.plural else [])
    number = 3 if form.plural else 0
    sure = one_of(guessed(form, "sure"), by_ending(form, "sure", "upper"))
    # With a capital, -ai is more often a vocative than a plural.
    doubtful = one_of(guessed(form, "doubtful"), [] if form.plural else [by_ending(form, "doubtful", "upper")])
    cues = [(LISTED, next_word(listed)), (SURE_ENDING, next_word(sure)), (DOUBTFUL_ENDING, next_word(doubtful))]
    if form == Form(ACC, FEM):
        # An adjective in -ą has no gender, so the noun after it decides.
        cues.append((LISTED_LATER, next_word(listed, seq(ending_in("ą"), GAP))))
    return [(cost + number, cue) for cost, cue in cues]


@cache
def head_noun(form: Form) -> Fst:
    """A listed noun after genitives: XII Lietuvos čempionatas."""
    listed = one_of(known(form), [known(form, plural_only=True)] if form.plural else [])
    return next_word(listed, _CLEAR)


ANY_NOUN_NEXT = next_word(known_in())
