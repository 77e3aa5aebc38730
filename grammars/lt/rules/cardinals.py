"""Numbers with no unit: cardinals, decimals, fractions, ranges and scores."""

from collections.abc import Iterator

from textnorm.fst.build import Context, Rule, cross, delete, mapping, maybe, one_of, repeat, seq

from ...common.digits import fraction_signs, grouped, integer, other_digits
from ...common.latin import ANY_LETTER, GAP, NOT_DIGIT, NUMBER_END, WORD_END, WORD_START
from ...common.tiers import CERTAIN, LAST_RESORT, SPECIFIC, USUAL
from ..agreement import EQUALS_NEXT, LISTED, counting, counting_part
from ..government import after_word, governed
from ..morphology import CASES, FEM, MANY, MASC, NOM, PART, Case, Gender
from ..numerals import DIGIT_BY_DIGIT, DIGIT_RUN, INTEGER, SHORT, SPELLED_DIGIT, cardinal, decimal_places, fraction
from ..writing import WORD, ending_in, table, words
from .amounts import COMMA, amounts

_KINDS = {"whole": "cardinal", "from-to": "range", "mixed": "fraction"}
_NUMBER_END = Context(NUMBER_END)
_GENITIVE_NEXT = Context((LISTED - 10, seq(GAP, ending_in("ų"), WORD_END)))
_IN_A_LIST = seq(ANY_LETTER, ",")  # the 2,3 of 1,2,3, whose 1 is a word by now
_ANY_CARDINAL = cardinal(INTEGER)


def rules() -> Iterator[Rule]:
    for case in CASES:
        for gender in Gender:
            yield from _counting(case, gender, plural_only=False)
            yield from _counting(case, gender, plural_only=True)
        yield Rule(
            "fraction", f"fraction.{case}", fraction(case), before=governed(case), after=counting_part(case), cost=USUAL
        )
    yield from _labels()
    yield from _scores()
    yield from _compounds()
    yield from _last_resorts()


def _counting(case: Case, gender: Gender, plural_only: bool) -> Iterator[Rule]:
    is_plain = gender is MASC and not plural_only
    form = f"{gender}.{'plural-only.' if plural_only else ''}{case}"
    for amount in amounts(case, gender, plural_only, before_unit=False):
        if amount.name == "from-to":
            after = _GENITIVE_NEXT if is_plain else None
        elif amount.agreement is PART:
            after = counting_part(case) if is_plain else None
        else:
            after = counting(case, gender, plural_only, amount.agreement)
        if after is None or (amount.agreement is MANY and amount.name == "whole" and not is_plain):
            continue
        yield Rule(
            _KINDS.get(amount.name, amount.name),
            f"{amount.name}.{form}",
            amount.parts,
            before=Context(*amount.before.cues, unless=_IN_A_LIST) if amount.name == "decimal" else amount.before,
            after=after,
            cost=USUAL + (gender is FEM) + 2 * plural_only,
        )


def _labels() -> Iterator[Rule]:
    """Nr. 5, Gedimino pr. 9: the number names something, and counts nothing."""
    label = Context(after_word(words("label"), seq()))
    yield Rule("cardinal", "label", cardinal(integer(6)), before=label, after=_NUMBER_END, cost=SPECIFIC - 10)
    glued = Context(ANY_LETTER)
    yield Rule("code", "after-letters", DIGIT_RUN, before=glued, after=Context(NOT_DIGIT), cost=SPECIFIC)
    yield Rule(
        "code",
        "after-hyphen",
        [cross("-", " "), DIGIT_RUN],
        before=Context(seq(WORD, ANY_LETTER)),
        after=Context(NUMBER_END, unless=EQUALS_NEXT),
        cost=SPECIFIC,
    )


def _scores() -> Iterator[Rule]:
    points = seq(cardinal(integer(3)), maybe(COMMA, decimal_places(NOM))).optimize()
    colon = cross(seq(maybe(" "), ":", maybe(" ")), "–")
    announced = Context(after_word(words("score"), maybe(one_of("-", "buvo", "yra", "tapo", "net"), GAP)))
    tight = seq(points, repeat(seq(cross(":", "–"), one_of(points, _ANY_CARDINAL))))
    yield Rule("score", "announced", [points, colon, points], before=announced, after=_NUMBER_END, cost=CERTAIN)
    yield Rule("score", "colon", tight, before=Context(WORD_START), after=_NUMBER_END, cost=USUAL)


def _compounds() -> Iterator[Rule]:
    """17-metis, 100-mečio: the number becomes the first half of the word."""
    stems = {int(row["value"]): row["compound"] for row in table("stems")}
    first_halves = mapping({str(value): stem for value, stem in stems.items()} | {"100": "šimt", "1000": "tūkstant"})
    two_words = mapping(
        (str(tens + unit), f"{stems[tens]} {stems[unit]}") for tens in range(20, 100, 10) for unit in range(1, 10)
    )
    second_half = seq(one_of("met", "meč", "aukšt", "aukšč", "viet", "vieč", "dien", "kamp", "kart"), WORD)
    body = [one_of(first_halves, two_words), delete("-"), second_half]
    yield Rule("cardinal", "compound", body, before=Context(WORD_START), after=Context(WORD_END), cost=SPECIFIC)


def _last_resorts() -> Iterator[Rule]:
    """These need no context, so no digit is ever left."""
    other_groups = cardinal(one_of(grouped(",", 2, 4), grouped(".", 2, 2)))
    yield Rule("cardinal", "foreign-groups", other_groups, after=_NUMBER_END, cost=SPECIFIC)
    yield Rule("cardinal", "bare", cardinal(SHORT), after=Context(NOT_DIGIT), cost=LAST_RESORT)
    yield Rule("code", "digits", DIGIT_BY_DIGIT, cost=LAST_RESORT + 1)
    yield Rule("cardinal", "other-digits", other_digits() @ SPELLED_DIGIT, cost=LAST_RESORT)
    yield Rule("fraction", "sign", fraction_signs() @ fraction(NOM), cost=LAST_RESORT)
