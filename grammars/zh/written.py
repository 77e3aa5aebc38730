"""Chinese words from speech recognition, as digits and signs. Either script stays as it is."""

from collections.abc import Iterator

from textnorm.fst.build import (
    Context,
    Fst,
    Grammar,
    Rule,
    cross,
    delete,
    inputs,
    insert,
    mapping,
    maybe,
    one_of,
    repeat,
    seq,
)
from textnorm.fst.build.builders import CHARACTER
from textnorm.grammar.characters import other_than
from textnorm.grammar.costs import SPECIFIC
from textnorm.grammar.digits import integer, padded
from textnorm.grammar.inverse import invert_lowercase
from textnorm.grammar.writing import with_variants

from ..han import HAN_CHARACTER
from ..han.numerals import MOST_DIGITS, Place, number_names
from ..han.writing import Writer
from .language import ALSO_READ, CHINESE, TABLES, TRADITIONAL, WORDS

_FINANCIAL = mapping((pair[0], pair[-1]) for pair in TABLES.listed("heard", "financial"))


def grammar() -> Grammar:
    writer = Writer(CHINESE, _whole(), _in_both_scripts, unsure=1)
    places = seq(cross(writer.heard("point"), "."), repeat(_FINANCIAL @ writer.inverse.digit))
    cheque = writer.rule("decimal", "financial", writer.inverse.sign, repeat(_FINANCIAL, 2) @ writer.whole, places)
    return writer.grammar([cheque, *_times(writer), *_shortened(writer)])


def _in_both_scripts(word: str) -> set[str]:
    return {word, *(word.translate(str.maketrans(each)) for each in (TRADITIONAL, TRADITIONAL | ALSO_READ))}


def _spell(place: Place) -> list[str]:
    if (place.digit, place.zeros) == (1, 1):
        return ["", "一"]
    may_be_pair = place.digit == 2 and (place.zeros > 1 or (place.zeros == 0 and place.is_first))
    return [WORDS[place.digit], *["两"] * may_be_pair]


def _link(zeros: int, left: int) -> list[str]:
    """Without 零, a last digit belongs to the next place: 三百五 is 350."""
    return [*["零"] * (zeros > 0 or left % 4 == 0), *[""] * (zeros == 0 or left % 4 != 1)]


def _whole() -> Fst:
    plain = invert_lowercase(number_names(WORDS, _spell, _link)(integer(MOST_DIGITS)))
    # A cheque has only financial numerals. Alone or among others, 陆 and 伍 are parts of words.
    return with_variants(CHINESE, one_of(plain, repeat(_FINANCIAL, 2) @ plain))


def _times(writer: Writer) -> Iterator[Rule]:
    inverse, point = writer.inverse, writer.heard("point")
    hour = inverse.within(0, 24)
    two = one_of(inverse.within(10, 59), seq(inverse.digit @ "0", inverse.digit))
    seconds = seq(insert(":"), one_of(two, inverse.within(1, 9) @ padded()), delete("秒"))
    yield writer.rule(
        "time",
        "clock",
        hour,
        cross(point, ":"),
        two,
        delete("分"),
        maybe(seconds),
        after=Context("", unless=writer.heard("no idiom")),
        cost=SPECIFIC,
    )
    yield writer.rule("time", "short", hour, point, inverse.within(10, 59), cost=SPECIFIC)
    yield writer.rule("time", "quarter", hour, point, inverse.within(1, 3), after=Context("刻"), cost=SPECIFIC)
    yield writer.rule("time", "hour", inverse.within(4, 24), after=Context(seq(point, inverse.word_end)), cost=SPECIFIC)


def _shortened(writer: Writer) -> Iterator[Rule]:
    """两万五 is 25000. Before most counters it is left, since the last digit may count them: 两万三个月."""
    inverse = writer.inverse
    closed = Context(other_than(HAN_CHARACTER, writer.numeral), writer.heard("money", "after number"))
    last = inputs(inverse.within(1, 9))
    for place, lower in ("百", "十"), ("千", "百"), ("万", "千"), ("萬", "千"):
        full = seq(repeat(CHARACTER, 1, 3), place, last, insert(lower))
        yield writer.rule("cardinal", "shortened", inverse.sign, (full @ writer.whole).optimize(), after=closed)
