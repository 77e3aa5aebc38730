"""The written task. With no spaces, only its neighbours show whether a numeral is part of a word."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, replace
from functools import cached_property

from textnorm.fst.build import (
    DIGIT,
    Context,
    Fst,
    Grammar,
    Rule,
    cross,
    inputs,
    join,
    mapping,
    maybe,
    one_of,
    repeat,
    seq,
    without,
)
from textnorm.fst.build.builders import ANY_BYTE, CHARACTER
from textnorm.grammar import Language
from textnorm.grammar.addresses import address_rules
from textnorm.grammar.characters import other_than
from textnorm.grammar.costs import CERTAIN, LAST_RESORT, SPECIFIC, USUAL
from textnorm.grammar.digits import NONZERO, digits
from textnorm.grammar.inverse import OPTIONS, SCALES, Inverse
from textnorm.grammar.separators import with_separators

from . import HAN_CHARACTER

_ANYTHING = repeat(ANY_BYTE, 0)


@dataclass(frozen=True, eq=False)
class Writer:
    """Args:
    whole: Reads a whole number, and writes its digits.
    spellings: Returns a word of heard.tsv in each script that the language has.
    unsure: A numeral of at most so many characters is a part of a word, unless a counter follows it.
    """

    language: Language
    whole: Fst
    spellings: Callable[[str], Iterable[str]]
    unsure: int

    def heard(self, *roles: str) -> Fst:
        return inputs(self.pairs(*roles))

    def pairs(self, *roles: str) -> Fst:
        """A listed `a=b` reads a and writes b."""
        listed = (word.partition("=") for word in self.language.tables.listed("heard", *roles))
        return mapping((each, written or each) for word, _, written in listed for each in self.spellings(word))

    @cached_property
    def numeral(self) -> Fst:
        return self.heard("numeral", "digit", "multiplier", "scale")

    @cached_property
    def inverse(self) -> Inverse:
        digit, scales = self.pairs("digit"), self.heard("multiplier", "scale")
        places = seq(cross(self.heard("point"), "."), repeat(digit)).optimize()
        # The 千 in 1万6千 is no number of its own.
        start = Context("", unless=seq(DIGIT, maybe(" "), maybe(scales)))
        minus = self.heard("minus")
        return Inverse(
            self.whole,
            digit,
            places,
            minus,
            self.numeral,
            scales,
            gap="",
            start=start,
            word_end=other_than(self.numeral),
        )

    def next(self, *pieces: Fst | str) -> Context:
        return Context(seq(maybe(" "), *pieces))

    def rule(
        self,
        kind: str,
        name: str,
        *body: Fst | str,
        cost: int = USUAL,
        before: Context | None = None,
        after: Context | None = None,
        order: tuple[int, ...] = (),
    ) -> Rule:
        after = after or Context(self.inverse.word_end)
        return self.inverse.rule(kind, name, *body, cost=cost, before=before, after=after, order=order)

    def grammar(self, own: Iterable[Rule]) -> Grammar:
        rules = [
            *address_rules(self.language, self.inverse.digit),
            *own,
            *self._numbers(),
            *self._parts(),
            *self._dates(),
            *self._words(),
        ]
        return Grammar(
            self.language.name,
            list(with_separators(self.language, self.inverse, rules)),
            spaced=False,
            options=OPTIONS | SCALES,
            legacy_encoding=self.language.legacy_encoding,
        )

    def _numbers(self) -> Iterator[Rule]:
        inverse, sign, whole = self.inverse, self.inverse.sign, self.whole
        yield self.rule("cardinal", "whole", sign, whole)
        yield from inverse.small("cardinal", whole)
        yield self.rule("ordinal", "ordinal", whole, before=Context("第"), cost=USUAL - 2)
        yield self.rule("decimal", "decimal", sign, whole, inverse.places, maybe(self.heard("scale")))
        scaled = self.rule("cardinal", "scale", sign, inverse.within(1, 9999), self.heard("scale"), cost=USUAL - 5)
        yield replace(scaled, when={"scales": "words"})
        for kind in "measure", "money":
            yield self.rule(kind, "counted", inverse.within(2, 9), after=self.next(self.heard(kind)), cost=SPECIFIC)
        # Fewer digits with no zero are an estimate or a word: 七八, 五四.
        run = repeat(inverse.digit, 2)
        zero = inputs(inverse.digit @ "0")
        sure = one_of(
            repeat(inputs(inverse.digit), 4), seq(repeat(inputs(inverse.digit), 0), self.heard("only digit"), _ANYTHING)
        )
        sure = one_of(sure, seq(inputs(inverse.digit), zero, inputs(inverse.digit)))
        yield self.rule("digit", "digits", sign, (sure @ run).optimize(), cost=USUAL + 1)
        groups = seq(run, repeat(seq(cross(self.heard("pause"), "-"), run))) @ repeat(seq(maybe("-"), DIGIT), 9)
        yield self.rule("telephone", "groups", groups.optimize())
        octet = seq(cross(self.heard("point"), "."), repeat(inverse.digit, 1, 3))
        yield self.rule("decimal", "fields", repeat(inverse.digit, 1, 3), octet, octet, octet)
        small = inverse.within(0, 199)
        yield self.rule("score", "score", small, self.heard("versus"), small, after=inverse.end(self.heard("no score")))
        larger = seq(self.heard("range"), inputs(inverse.within(10, 99)), inverse.word_end)
        yield self.rule("range", "start", inverse.within(1, 9), after=Context(larger), cost=SPECIFIC)

    def _parts(self) -> Iterator[Rule]:
        inverse, sign, whole = self.inverse, self.inverse.sign, self.whole
        if (leading := self.pairs("percent before")).num_states():
            number = one_of(whole, self.pairs("all"))
            # In 百分之十到二十, the second number is a percentage too.
            goes_on = seq(self.heard("range"), without(self.numeral, self.heard("multiplier")))
            after = Context(inverse.word_end, unless=one_of(goes_on, seq(self.heard("point"), self.numeral)))
            yield self.rule(
                "percent",
                "percent",
                sign,
                leading,
                number,
                inverse.fraction,
                order=(0, 2, 3, 1),
                after=after,
                cost=SPECIFIC,
            )
            yield self.rule(
                "percent",
                "negative",
                leading,
                cross(inverse.minus, "-"),
                number,
                inverse.fraction,
                order=(1, 2, 3, 0),
                after=after,
            )
            first = leading, whole, inverse.fraction, self.heard("range"), whole, inverse.fraction
            closed = Context(other_than(self.numeral, HAN_CHARACTER), self.heard("after range"))
            yield self.rule("percent", "range", sign, *first, order=(0, 2, 3, 4, 5, 6, 1), after=closed, cost=SPECIFIC)
        if (trailing := self.pairs("percent after")).num_states():
            yield self.rule(
                "percent", "percent", sign, whole, inverse.fraction, trailing, after=Context(), cost=SPECIFIC
            )
        part = (whole @ seq(NONZERO, repeat(DIGIT, 0, 5))).optimize()
        fraction = part, cross(self.heard("parts of"), "/"), part
        yield self.rule("fraction", "fraction", sign, *fraction, order=(0, 3, 2, 1))
        yield self.rule("fraction", "mixed", sign, part, self.pairs("and a part"), *fraction, order=(0, 1, 2, 5, 4, 3))
        yield from inverse.everyday(inputs(seq(inverse.within(2, 4), self.heard("parts of"), inverse.within(1, 3))))

    def _dates(self) -> Iterator[Rule]:
        inverse = self.inverse
        year = (repeat(inverse.digit) @ digits(4)).optimize()
        yield self.rule("date", "year", year, after=self.next("年"), cost=SPECIFIC)
        yield self.rule(
            "date", "era", inverse.within(1, 9), before=Context(self.heard("era")), after=self.next("年"), cost=SPECIFIC
        )
        yield self.rule("date", "month", inverse.within(1, 12), after=self.next("月"), cost=SPECIFIC)
        yield self.rule(
            "date",
            "day",
            inverse.within(1, 31),
            before=Context(seq(DIGIT, "月")),
            after=self.next(self.heard("day")),
            cost=SPECIFIC,
        )
        hour, word = inverse.within(0, 24), self.heard("hour")
        yield self.rule(
            "time", "announced", hour, before=Context(self.heard("part of day")), after=self.next(word), cost=SPECIFIC
        )
        yield self.rule("time", "hour", hour, after=self.next(word, self.heard("after hour")), cost=SPECIFIC)
        yield self.rule(
            "time",
            "minutes",
            self.minutes,
            before=Context(self._in_time),
            after=self.next(self.heard("minute")),
            cost=SPECIFIC,
        )

    @cached_property
    def minutes(self) -> Fst:
        return one_of(self.inverse.within(0, 59), seq(self.inverse.digit @ "0", self.inverse.within(1, 9)))

    @cached_property
    def _in_time(self) -> Fst:
        return seq(DIGIT, self.heard("hour", "minute"))

    def _words(self) -> Iterator[Rule]:
        """Each of these leaves its match, unless another rule reads as much."""
        inverse, point = self.inverse, self.heard("point")
        minus, run = maybe(inverse.minus), repeat(self.numeral)
        counter = self.heard("counter", "measure", "money", "after number", "range")
        in_word = Context(HAN_CHARACTER, unless=counter)
        short = inputs(self.whole) @ repeat(CHARACTER, 1, self.unsure)
        yield Rule(
            "cardinal",
            "word",
            [minus, short],
            before=Context("", unless="第"),
            after=in_word,
            cost=USUAL - 20,
            keep=True,
        )
        # 十点一起 is "together at ten".
        one_place = seq(inputs(inverse.within(0, 24)), point, inputs(inverse.digit))
        yield Rule(
            "decimal",
            "word",
            one_place,
            after=Context(HAN_CHARACTER, unless=without(counter, self.heard("minute"))),
            cost=USUAL - 20,
            keep=True,
        )
        # 两三百, 十几万, 数十
        lead = one_of(minus, self.heard("percent before"), seq(run, self.heard("parts of")))
        yield Rule("cardinal", "run", [lead, join(run, point)], cost=LAST_RESORT, keep=True)
        yield Rule("cardinal", "estimate", seq(self.heard("some"), inverse.scales, maybe(run)), keep=True)
        # In 三到五千, the scale may belong to both numbers.
        one = inputs(inverse.within(1, 9))
        hundreds = without(self.heard("multiplier"), inputs(inverse.within(10, 10)))
        yield Rule(
            "range",
            "unsure",
            seq(one, self.heard("range"), one, hundreds, maybe(self.heard("scale"))),
            after=Context(inverse.word_end),
            keep=True,
        )
        # A numeral that ends a word may also start a number: 每周二十三个.
        idioms = self.heard("idiom")
        open_ended = without(idioms, run) @ seq(_ANYTHING, one_of(self.numeral, point))
        body = one_of(idioms, seq(open_ended, maybe(point), join(run, point)))
        no_time = Context("", unless=one_of(self._in_time, self.heard("before no idiom")))
        yield Rule(
            "cardinal",
            "idiom",
            body,
            before=no_time,
            after=Context("", unless=self.heard("no idiom")),
            cost=CERTAIN,
            keep=True,
        )
