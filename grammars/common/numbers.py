"""Numbers with no unit: cardinals, decimals, ranges and sums, and the last resorts that leave no digit."""

from collections.abc import Iterator

from textnorm.fst.build import DIGIT, Context, Rule, cross, delete, inputs, join, maybe, one_of, repeat, seq, without

from .digits import digits, integer, other_digits, two_digits
from .language import AFTER_DIGITS, Language
from .latin import ANY_BYTE, FREE, GAP, NEVER, NUMBER_END, START, WORD_START
from .signs import signs
from .tiers import LAST_RESORT, SPECIFIC, USUAL

_EXPONENT = one_of(integer(2), two_digits(1, 9))


def rules(language: Language) -> Iterator[Rule]:
    yield from language.signed(Rule("cardinal", "whole", language.whole, after=AFTER_DIGITS, cost=USUAL))
    decimal = [language.whole, language.places]
    yield from language.signed(Rule("decimal", "decimal", decimal, after=AFTER_DIGITS, cost=USUAL))
    if language.point == ".":
        places = [cross(".", language.say("point").lstrip()), language.digit_by_digit]
        yield from language.signed(Rule("decimal", "places", places, before=FREE, after=AFTER_DIGITS, cost=USUAL))
        more = repeat(language.places)
        yield Rule("version", "places", [*places, more], before=FREE, after=AFTER_DIGITS, cost=USUAL)
    span = [language.modest, language.to, language.modest]
    yield from language.signed(Rule("range", "range", span, after=Context(NUMBER_END), cost=USUAL))
    yield from _arithmetic(language)
    power = seq(one_of(cross("-", language.say("minus").lstrip()), delete(maybe("+"))), language.cardinal(_EXPONENT))
    scientific = [language.digit, maybe(language.places), cross(one_of("e", "E"), language.say("exponent")), power]
    yield from language.signed(
        Rule("decimal", "exponent", scientific, before=START, after=Context(NUMBER_END), cost=USUAL)
    )

    yield Rule("digit", "digits", language.digit_by_digit, cost=LAST_RESORT)
    yield Rule("digit", "other-digits", other_digits() @ language.digit, cost=LAST_RESORT + 1)
    padded = seq("0", repeat(DIGIT))
    yield Rule("cardinal", "padded", language.cardinal(padded @ seq(cross(repeat("0"), ""), integer(3))), before=NEVER)


def _arithmetic(language: Language) -> Iterator[Rule]:
    """A dash, a slash or an x is an operator only where another sign or a word shows it."""
    sure, unsure = (signs(language, where) for where in ("operator", "weak operator"))
    pad = cross(maybe(" "), language.space)
    operand = seq(maybe(cross("-", language.say("minus").lstrip())), language.modest)
    body = [language.modest, repeat(seq(pad, one_of(sure, unsure), pad, operand))]
    anything = repeat(ANY_BYTE, 0)
    shown = seq(anything, inputs(sure), anything)
    yield from language.signed(Rule("arithmetic", "sum", body, only=shown, after=AFTER_DIGITS, cost=SPECIFIC))
    equals = Context(seq(maybe(GAP), "="))
    yield Rule("arithmetic", "equation", body, after=equals, cost=SPECIFIC - 1)
    asked = Context(seq(WORD_START, language.tables.words("sum"), maybe(":"), GAP))
    no_fraction = without(anything, seq(DIGIT, "/", DIGIT))
    yield Rule("arithmetic", "asked", body, only=no_fraction, before=asked, after=AFTER_DIGITS, cost=SPECIFIC - 2)
    by = cross(seq(maybe(" "), one_of("x", "×"), maybe(" ")), language.say("by"))
    yield Rule(
        "arithmetic", "size", [language.modest, repeat(seq(by, language.modest))], after=AFTER_DIGITS, cost=SPECIFIC - 3
    )
    # 1,2,3 where the comma is also the decimal separator
    if language.point == ",":
        item = language.cardinal(integer(3))
        items = without(join(digits(1, 3), ","), digits(1, 3), seq(digits(1, 3), ",", digits(1, 3)))
        yield Rule("cardinal", "list", join(item, cross(",", ", ")), only=items, after=AFTER_DIGITS, cost=USUAL)
