"""Thai words from speech recognition, as digits and signs."""

from collections.abc import Iterator
from dataclasses import replace

from textnorm.fst.build import (
    Context,
    Grammar,
    Rule,
    byte_in,
    cross,
    delete,
    inputs,
    insert,
    mapping,
    maybe,
    one_of,
    seq,
    without,
)

from ..common import writing
from ..common.digits import integer, padded
from ..common.inverse import Inverse, heard
from ..common.language import MOST_DIGITS
from ..common.latin import WORD_END
from ..common.tiers import CERTAIN, SPECIFIC
from .clock import everyday_hours
from .numerals import LETTER, TABLES, THAI, cardinals

# With no spaces, a word's edge shows only in that it cuts no syllable.
_LEADING = one_of(list("เแโใไ"))
_FOLLOWING = one_of(list("ะัาำิีึืฺุู็่้๊๋์ํ"))
_WORD_END = one_of(without(one_of(map(chr, range(0xE00, 0xE80))), _FOLLOWING), without(WORD_END, byte_in([0xE0])))


def grammar() -> Grammar:
    whole = heard(cardinals(loose=True)(integer(MOST_DIGITS)))
    digit = heard(THAI.digit)
    start = Context("", unless=_LEADING)
    inverse = replace(writing.inverse_of(THAI, whole, digit), start=start, word_end=_WORD_END)
    rules = [*writing.rules(THAI, inverse, digit, sign_first=False), *_words(inverse), *_times(inverse)]
    return inverse.grammar("Thai", rules, "cp874")


def _words(inverse: Inverse) -> Iterator[Rule]:
    # ศูนย์ is also "centre".
    yield Rule("cardinal", "centre", "ศูนย์", after=Context(LETTER), keep=True, cost=SPECIFIC + 10)
    yield Rule(
        "cardinal", "word", one_of(TABLES.listed("words", "idiom")), before=Context("", unless=inverse.words), keep=True
    )
    # A space parts phrases, so the word after one multiplies nothing.
    yield inverse.rule("cardinal", "phrase", inverse.sign, inverse.whole, after=Context(seq(" ", inverse.scales)))
    month = Context(inverse.before(one_of(row["name"] for row in TABLES.rows("months"))))
    yield inverse.rule("date", "day", inverse.within(1, 31), after=month, cost=SPECIFIC)
    yield inverse.rule("money", "exact", inverse.sign, inverse.whole, cross("บาทถ้วน", ".00 บาท"), cost=CERTAIN)


def _times(inverse: Inverse) -> Iterator[Rule]:
    named = mapping((name, f"{hour:02}:") for hour, names in everyday_hours().items() for name in names)
    formal = seq(inverse.within(0, 24) @ padded(), cross("นาฬิกา", ":"))
    minutes = seq(delete(maybe(" ")), inverse.within(1, 59) @ padded(), delete(maybe("นาที")))
    hour = one_of(named, formal)
    yield inverse.rule("time", "minutes", hour, one_of(minutes, cross("ครึ่ง", "30")), cost=SPECIFIC)
    # ทุ่ม alone is "to throw", and เที่ยง is "noon".
    sure = without(inputs(named), "ทุ่ม", "เที่ยง", "เที่ยงวัน", "เที่ยงคืน") @ named
    yield inverse.rule("time", "hour", one_of(sure, formal), insert("00"), cost=SPECIFIC)
