"""Japanese words from speech recognition, as digits and signs."""

from textnorm.fst.build import Context, Grammar, seq
from textnorm.grammar.costs import SPECIFIC
from textnorm.grammar.digits import integer
from textnorm.grammar.inverse import invert_lowercase
from textnorm.grammar.writing import with_variants

from ..han.numerals import MOST_DIGITS, Place, number_names
from ..han.writing import Writer
from .language import JAPANESE, WORDS


def grammar() -> Grammar:
    names = number_names(WORDS, _spell, lambda zeros, left: [""])
    whole = with_variants(JAPANESE, invert_lowercase(names(integer(MOST_DIGITS))))
    # Names such as 五十嵐 and 八千代 start with a numeral of two characters.
    writer = Writer(JAPANESE, whole, lambda word: [word], unsure=2)
    inverse = writer.inverse
    # 一時 alone is "for a while".
    hour = writer.rule(
        "time",
        "hour",
        inverse.within(2, 29),
        after=Context("時", unless=seq("時", writer.heard("no hour"))),
        cost=SPECIFIC,
    )
    first = writer.rule("time", "first", inverse.within(0, 1), after=Context(seq("時", writer.numeral)), cost=SPECIFIC)
    return writer.grammar([hour, first])


def _spell(place: Place) -> list[str]:
    if place.digit == 1 and place.zeros:
        return ["", *["一"] * (place.zeros > 1)]
    return [WORDS[place.digit]]
