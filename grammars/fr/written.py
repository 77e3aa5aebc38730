"""French words from speech recognition, as digits and signs. The tens of every region are understood."""

from dataclasses import replace

from textnorm.fst.build import Grammar, Rule, cross, delete, inputs, insert, one_of, repeat, seq
from textnorm.grammar.costs import LAST_RESORT, SPECIFIC
from textnorm.grammar.digits import padded
from textnorm.grammar.edges import END

from ..romance.writing import clock_rules, inverse_for, write
from .language import FRENCH, VARIETIES


def grammar() -> Grammar:
    inverse = inverse_for([FRENCH, VARIETIES["BE"], VARIETIES["CH"]])
    # dix-neuf cent trente-sept
    rest = one_of(insert("00"), seq(delete(" "), inverse.within(1, 99) @ padded()))
    hundreds = seq(inverse.within(11, 19), delete(one_of(" cent", " cents")), rest)
    inverse = replace(inverse, whole=one_of(inverse.whole, hundreds))
    pair = one_of(seq(cross("zéro ", "0"), inverse.digit), inverse.within(10, 99))
    pairs = seq(cross("zéro ", "0"), inverse.within(1, 9), repeat(seq(one_of(" ", cross(", ", " ")), pair), 4, 4))
    telephone = inverse.rule("telephone", "pairs", pairs.optimize(), after=END, cost=SPECIFIC)
    # Soixante-quatre cents is no number, and its last two words must not become 400.
    coins = Rule(
        "money",
        "coins",
        seq(inputs(inverse.within(20, 99)), " cents"),
        before=inverse.start,
        after=END,
        cost=LAST_RESORT,
        keep=True,
    )
    return write(FRENCH, inverse, [telephone, coins, *clock_rules(FRENCH, inverse, " h ")], tight="")
