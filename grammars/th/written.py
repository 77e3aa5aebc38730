"""Thai words from speech recognition, as digits and signs."""

from collections.abc import Iterator
from dataclasses import replace

from textnorm.fst.build import (
    Context,
    Grammar,
    Rule,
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
from textnorm.grammar import written
from textnorm.grammar.characters import other_than
from textnorm.grammar.costs import CERTAIN, SPECIFIC
from textnorm.grammar.digits import integer, padded
from textnorm.grammar.inverse import Inverse, invert_lowercase
from textnorm.grammar.language import MOST_DIGITS
from textnorm.grammar.tables import forms_in
from textnorm.grammar.writing import inverse_of

from .language import LETTER, TABLES, THAI, cardinals

# With no spaces, a word's edge shows only in that it cuts no syllable.
_LEADING = one_of(list("เแโใไ"))
_FOLLOWING = one_of(list("ะัาำิีึืฺุู็่้๊๋์ํ"))


def grammar() -> Grammar:
    whole = invert_lowercase(cardinals(loose=True)(integer(MOST_DIGITS)))
    inverse = replace(inverse_of(THAI, whole), start=Context("", unless=_LEADING), word_end=other_than(_FOLLOWING))
    return written(THAI, [*_words(inverse), *_times(inverse)], inverse)


def _words(inverse: Inverse) -> Iterator[Rule]:
    # ศูนย์ is also "centre".
    yield Rule("cardinal", "centre", "ศูนย์", after=Context(LETTER), keep=True, cost=SPECIFIC + 10)
    yield Rule(
        "cardinal", "word", one_of(TABLES.listed("words", "idiom")), before=Context("", unless=inverse.words), keep=True
    )
    # A space separates phrases, so the word after one multiplies nothing.
    yield inverse.rule("cardinal", "phrase", inverse.sign, inverse.whole, after=Context(seq(" ", inverse.scales)))
    # With no เศษ before it, ส่วน is also "part" and "as for".
    fraction = inverse.within(1, 999), cross(seq(inverse.gap, "ส่วน", inverse.gap), "/"), inverse.within(2, 1000)
    yield inverse.rule("fraction", "fraction", inverse.sign, delete(seq("เศษ", inverse.gap)), *fraction)
    yield replace(inverse.rule("fraction", "unsure", inverse.sign, *fraction), keep=True)
    month = Context(inverse.before(one_of(row["name"] for row in TABLES.rows("months"))))
    yield inverse.rule("date", "day", inverse.within(1, 31), after=month, cost=SPECIFIC)
    yield inverse.rule("money", "exact", inverse.sign, inverse.whole, cross("บาทถ้วน", ".00 บาท"), cost=CERTAIN)


def _times(inverse: Inverse) -> Iterator[Rule]:
    rows = TABLES.rows("hours")
    named = mapping((name, f"{row['hour']:0>2}:") for row in rows for name in [row["name"], *forms_in(row["others"])])
    formal = seq(inverse.within(0, 24) @ padded(), cross("นาฬิกา", ":"))
    minutes = seq(delete(maybe(" ")), inverse.within(1, 59) @ padded(), delete(maybe("นาที")))
    hour = one_of(named, formal)
    yield inverse.rule("time", "minutes", hour, one_of(minutes, cross("ครึ่ง", "30")), cost=SPECIFIC)
    # ทุ่ม alone is "to throw", and เที่ยง is "noon".
    sure = without(inputs(named), "ทุ่ม", "เที่ยง", "เที่ยงวัน", "เที่ยงคืน") @ named
    yield inverse.rule("time", "hour", one_of(sure, formal), insert("00"), cost=SPECIFIC)
