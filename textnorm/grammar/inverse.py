"""The parts of the written task's rules: the machines that name numbers, inverted."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import KW_ONLY, dataclass, field, replace
from functools import cached_property

from textnorm.fst.build import (
    DIGIT,
    Context,
    Fst,
    Rule,
    cross,
    delete,
    inputs,
    insert,
    inverted,
    join,
    mapping,
    maybe,
    one_of,
    repeat,
    seq,
    text,
    unpacked,
    without,
)
from textnorm.fst.build.builders import ANY_BYTE, CHARACTER
from textnorm.fst.build.unicode import matching
from textnorm.grammar.costs import CERTAIN, LAST_RESORT, SPECIFIC, USUAL
from textnorm.grammar.digits import NONZERO, between, digits, padded
from textnorm.grammar.edges import START, WORD_END, WORD_START

SMALLEST = [str(value) for value in (10, *range(10), *range(11, 101))]
OPTIONS = {"smallest": SMALLEST, "separators": ["off", "on"]}
# For a language whose round numbers may keep their scale word, or become all digits
SCALES = {"scales": ["words", "digits"]}
# Seven digits or more, in groups
TELEPHONE = seq(repeat(DIGIT), repeat(seq("-", repeat(DIGIT, 2)))) @ repeat(seq(maybe("-"), DIGIT), 7)
_CAPITALS = mapping((each, each.lower()) for each in matching(r"\p{Lu}", below=0x530))
_TO_LOWER = repeat(one_of(_CAPITALS, without(CHARACTER, inputs(_CAPITALS))), 0)


def invert_lowercase(spoken: Fst) -> Fst:
    """Reads in lower case what a machine writes, and writes what it reads."""
    return inverted(unpacked(spoken) @ _TO_LOWER)


def lower(*groups: Iterable[str]) -> Fst:
    return one_of(word.lower() for words in groups for word in words)


def stop() -> Fst:
    """Ends a rule that writes a dot, so that a full stop after it is not doubled."""
    return delete(maybe("."))


@dataclass(frozen=True, eq=False)
class Inverse:
    """Args:
    whole: Reads a whole number, and writes its digits.
    digit: Reads one digit's name, and writes the digit.
    places: Reads the word for the point and what follows it.
    words: Accepts every number word.
    scales: Accepts the words that multiply a number, which so cannot be the first word after one.
    one: The words that mean 1 only before a unit.
    articles: The words that mean 1 only before a million and the like.
    kept_scales: What to write for each scale word that stays a word after a decimal.
    round_numbers: Whether those also stay after a whole number.
    count_digits: The most digits that the count of such a word has.
    gap: Accepts what stands between two words.
    compounds: Whether number words are also written together.
    ordinals: Accepts the ordinals that can end the name of a number.
    grouping: Puts separators into a large number, where its groups are not of three digits.
    halves: Reads other counts of a scale word, such as two and a half, and writes them as decimals.
    """

    whole: Fst
    digit: Fst
    places: Fst
    minus: Fst
    words: Fst
    scales: Fst
    _: KW_ONLY
    one: Sequence[str] = ()
    articles: Sequence[str] = ()
    kept_scales: Mapping[str, str] = field(default_factory=dict)
    round_numbers: bool = False
    count_digits: int = 3
    gap: Fst | str = " "
    compounds: bool = False
    ordinals: Fst = field(default_factory=Fst)
    grouping: Fst | None = None
    halves: Fst = field(default_factory=Fst)
    start: Context = START
    word_end: Fst = field(default_factory=WORD_END.copy)

    def before(self, *pieces: Fst | str) -> Fst:
        return seq(self.gap, *pieces, self.word_end)

    def end(self, *vetoes: Fst | str) -> Context:
        return Context(self.word_end, unless=one_of(self.before(self.scales), *vetoes))

    def rule(
        self,
        kind: str,
        name: str,
        *body: Fst | str,
        cost: int = USUAL,
        after: Context | None = None,
        before: Context | None = None,
        order: Sequence[int] = (),
    ) -> Rule:
        return Rule(kind, name, body, order=order, before=before or self.start, after=after or self.end(), cost=cost)

    @cached_property
    def sign(self) -> Fst:
        return maybe(cross(seq(self.minus, self.gap), "-"))

    @cached_property
    def fraction(self) -> Fst:
        return maybe(self.places)

    @cached_property
    def counting(self) -> Fst:
        others = [word for word in self.one if not (text(word) @ self.whole).num_states()]
        return one_of(self.whole, cross(one_of(others), "1")) if others else self.whole

    def within(self, low: int, high: int) -> Fst:
        return (self.whole @ between(low, high)).optimize()

    @cached_property
    def hundredths(self) -> Fst:
        """Reads 1 to 99, and writes two digits."""
        return (self.counting @ between(1, 99) @ padded()).optimize()

    def numbers(self) -> Iterator[Rule]:
        # In "twenty thousand twenty five thousand", the first number must not take half of 25.
        tens = seq(repeat(ANY_BYTE, 0), inputs(self.whole @ seq(NONZERO, "0")))
        whole = self.rule("cardinal", "whole", self.sign, self.whole)
        ones = inputs(self.within(1, 9))
        if (seq(inputs(self.within(20, 20)), self.gap, ones) @ self.whole).num_states():
            yield replace(whole, only=without(repeat(ANY_BYTE), tens))
            yield replace(whole, only=tens, after=self.end(self.before(ones)))
        else:
            yield whole
        yield self.rule("decimal", "decimal", self.sign, self.whole, self.places, after=Context(self.word_end))
        if self.kept_scales:
            dotted = any(each.endswith(".") for each in self.kept_scales.values())
            ending, after = ([stop()], Context(self.word_end)) if dotted else ([], None)
            yield self.rule("cardinal", "scale", self.sign, self.scaled, *ending, after=after, cost=USUAL - 1)
        yield from self.small("cardinal", self.whole)
        # ten minus six; 5 thousand
        number = Context(one_of(DIGIT, seq(WORD_START, self.words)))
        for name, words in ("operator", self.minus), ("scale", self.scales):
            if words.num_states():
                yield Rule(
                    "cardinal", name, seq(self.gap, words), before=number, after=Context(self.word_end), keep=True
                )

    @cached_property
    def scaled(self) -> Fst:
        count = one_of(self.counting @ digits(1, self.count_digits), cross(one_of(self.articles), "1"))
        amount = one_of(seq(self.whole @ digits(1, 4), self.places), self.halves, [count] if self.round_numbers else [])
        return seq(amount, cross(self.gap, " "), mapping(self.kept_scales)).optimize()

    def small(self, kind: str, machine: Fst, writes: str | Fst = "") -> Iterator[Rule]:
        """Protects the numbers below the option `smallest`. `writes` is what the machine writes after the digits."""
        few = unpacked(machine) @ seq(between(0, 99), writes)
        for smallest in filter(int, SMALLEST):
            below = inputs(few @ seq(between(0, int(smallest) - 1), writes))
            if below.num_states():
                yield Rule(
                    kind,
                    "small",
                    machine,
                    only=below,
                    after=Context(self.word_end),
                    before=self.start,
                    cost=USUAL - 10,
                    keep=True,
                    when={"smallest": smallest},
                )

    def or_kept(self, rule: Rule) -> Iterator[Rule]:
        """Where a scale word forbids the rule, its words stay, or another rule would read the first of them."""
        yield rule
        yield replace(rule, after=Context(self.word_end), cost=LAST_RESORT, keep=True)

    def everyday(self, words: Fst) -> Iterator[Rule]:
        """Protects fractions such as two thirds, unless the option `smallest` converts every number."""
        end = Context(self.word_end)
        rule = Rule("fraction", "small", words, before=self.start, after=end, cost=USUAL - 10, keep=True)
        return (replace(rule, when={"smallest": smallest}) for smallest in SMALLEST if int(smallest) > 1)

    def idioms(self, phrases: Iterable[str], *units: Fst) -> Rule:
        end = self.end(self.before(one_of(self.words, *units)))
        return Rule("cardinal", "idiom", lower(phrases), before=self.start, after=end, keep=True)

    def digit_string(self) -> Rule:
        """Four digits or more. Fewer are as likely to be counting."""
        run = join(self.digit, delete(self.gap)) @ digits(4, 64)
        return self.rule("digit", "digits", self.sign, run, after=Context(self.word_end), cost=USUAL + 1)

    def digit_groups(self) -> Rule:
        """A telephone number, with a pause after each group."""
        groups = join(join(self.digit, delete(self.gap)), cross(", ", "-"))
        return self.rule("telephone", "groups", groups @ TELEPHONE, after=Context(self.word_end), cost=USUAL + 1)

    def spelled_decimals(self, units: Fst) -> Iterator[Rule]:
        """One oh seven point nine. In "two three point five inch disks", the first digit counts."""
        run = join(self.digit, delete(self.gap))
        unsure = self.end("-", self.before(units)) if units.num_states() else None
        for sizes, after in ((1, 2), unsure), ((3, 9), None):
            body = self.sign, (run @ digits(*sizes)).optimize(), self.places
            yield self.rule("decimal", "digits", *body, after=after, cost=USUAL + 1)

    def units(self, kind: str, names: Mapping[str, str]) -> Iterator[Rule]:
        """`names` gives what to write for each spoken unit, with its space."""
        dotted, plain = (
            mapping((spoken.lower(), written) for spoken, written in names.items() if written.endswith(".") == has_dot)
            for has_dot in (True, False)
        )
        unit = seq(delete(self.gap), one_of(seq(dotted, stop()), plain)).optimize()
        end = Context(self.word_end)
        yield self.rule(kind, "unit", self.sign, self.counting, self.fraction, unit, cost=SPECIFIC, after=end)
        if self.kept_scales:
            yield self.rule(kind, "unit.scale", self.sign, self.scaled, unit, cost=SPECIFIC - 1, after=end)

    def before_words(self, kind: str, words: Fst, least: int = 2) -> Rule:
        """A small number becomes digits before a unit that stays a word, and at the start of a range before one."""
        return self.rule(
            kind, "counted", self.sign, self.within(least, 99), cost=SPECIFIC + 1, after=Context(self.before(words))
        )

    def sums(self, sign: str, names: Fst, coins: Fst, point: str, link: Fst, *, first: bool) -> Rule:
        """Five euros and ten cents. `link` accepts what stands before the count of coins."""
        small = seq(cross(seq(self.gap, names, link), point), self.hundredths, delete(seq(self.gap, coins)))
        body = (
            [self.sign, insert(sign), self.counting, small]
            if first
            else [self.sign, self.counting, small, insert(sign)]
        )
        return self.rule("money", "coins", *body, cost=CERTAIN, after=Context(self.word_end))
