"""The written task: the machines that name numbers, turned round. They read lower case, and every other case alike."""

import unicodedata
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import KW_ONLY, dataclass, field, replace
from functools import cached_property

from textnorm.fst.build import (
    DIGIT,
    Context,
    Fst,
    Grammar,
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
    unpacked,
    without,
)

from .digits import NONZERO, between, digits, padded
from .latin import ANY_BYTE, START, WORD_END, WORD_START, Alphabet
from .tiers import CERTAIN, SPECIFIC, USUAL

SMALLEST = [str(value) for value in (10, *range(10), *range(11, 101))]
_TO_LOWER = repeat(
    one_of(
        mapping((chr(code), chr(code + 32)) for code in range(65, 91)),
        without(ANY_BYTE, one_of(map(chr, range(65, 91)))),
    ),
    0,
)


def heard(spoken: Fst) -> Fst:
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
    places: Reads the word for the point and what follows it.
    words: Accepts every number word.
    scales: Accepts the words that multiply a number, which so cannot be the first word after one.
    one: The words that mean 1 only before a unit.
    articles: The words that mean 1 only before a million and the like.
    gap: Accepts what stands between two words.
    """

    alphabet: Alphabet
    whole: Fst
    places: Fst
    minus: Fst
    words: Fst
    scales: Fst
    _: KW_ONLY
    one: Sequence[str] = ()
    articles: Sequence[str] = ()
    gap: Fst | str = " "
    start: Context = START
    word_end: Fst = field(default_factory=WORD_END.copy)

    def before(self, *pieces: Fst | str) -> Fst:
        return seq(self.gap, *pieces, self.word_end)

    def end(self, *vetoes: Fst) -> Context:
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
        return one_of(self.whole, cross(one_of(self.one), "1")) if self.one else self.whole

    def within(self, low: int, high: int) -> Fst:
        return (self.whole @ between(low, high)).optimize()

    @cached_property
    def hundredths(self) -> Fst:
        """Reads 1 to 99, and writes two digits."""
        return (self.counting @ between(1, 99) @ padded()).optimize()

    def numbers(self, kept_scales: Mapping[str, str], *, round_numbers: bool) -> Iterator[Rule]:
        """`kept_scales` stay words after a decimal, and with `round_numbers` after a whole number too."""
        # In "twenty thousand twenty five thousand", the first number must not take half of 25.
        tens = seq(repeat(ANY_BYTE, 0), inputs(self.whole @ seq(NONZERO, "0")))
        whole = self.rule("cardinal", "whole", self.sign, self.whole)
        yield replace(whole, only=without(repeat(ANY_BYTE), tens))
        yield replace(whole, only=tens, after=self.end(self.before(inputs(self.within(1, 9)))))
        yield self.rule("decimal", "decimal", self.sign, self.whole, self.places, after=Context(self.word_end))
        if kept_scales:
            yield self.rule("cardinal", "scale", self.sign, self.scaled(kept_scales, round_numbers), cost=USUAL - 1)
        yield from self.small("cardinal", self.whole)
        # ten minus six; 5 thousand
        number = Context(one_of(DIGIT, seq(WORD_START, self.words)))
        yield Rule(
            "cardinal", "operator", seq(self.gap, self.minus), before=number, after=Context(self.word_end), keep=True
        )
        yield Rule(
            "cardinal", "scale", seq(self.gap, self.scales), before=number, after=Context(self.word_end), keep=True
        )

    def scaled(self, scales: Mapping[str, str], round_numbers: bool) -> Fst:
        count = one_of(self.counting @ digits(1, 3), cross(one_of(self.articles), "1"))
        amount = one_of(seq(self.whole @ digits(1, 4), self.places), [count] if round_numbers else [])
        return seq(amount, cross(self.gap, " "), mapping(scales)).optimize()

    def small(self, kind: str, machine: Fst, writes: str | Fst = "") -> Iterator[Rule]:
        """Shields the numbers below the option `smallest`. `writes` is what the machine writes after the digits."""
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

    def idioms(self, phrases: Iterable[str], *units: Fst) -> Rule:
        end = self.end(self.before(one_of(self.words, *units)))
        return Rule("cardinal", "idiom", lower(phrases), before=self.start, after=end, keep=True)

    def digit_string(self, digit: Fst) -> Rule:
        """Four digits or more. Fewer are as likely to be counting."""
        run = join(digit, delete(self.gap)) @ digits(4, 64)
        return self.rule("digit", "digits", run, after=Context(self.word_end), cost=USUAL + 1)

    def units(self, kind: str, names: Mapping[str, str], scaled: Fst | None = None) -> Iterator[Rule]:
        """`names` gives what to write for each spoken unit, with its space."""
        dotted, plain = (
            mapping((spoken.lower(), written) for spoken, written in names.items() if written.endswith(".") == has_dot)
            for has_dot in (True, False)
        )
        unit = seq(delete(self.gap), one_of(seq(dotted, stop()), plain)).optimize()
        end = Context(self.word_end)
        yield self.rule(kind, "unit", self.sign, self.counting, self.fraction, unit, cost=SPECIFIC, after=end)
        if scaled:
            yield self.rule(kind, "unit.scale", self.sign, scaled, unit, cost=SPECIFIC - 1, after=end)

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

    def grammar(self, name: str, rules: Iterable[Rule], legacy_encoding: str = "cp1252") -> Grammar:
        return Grammar(
            name,
            list(rules),
            equivalents=self._any_case(),
            options={"smallest": SMALLEST},
            legacy_encoding=legacy_encoding,
        )

    def _any_case(self) -> dict[str, list[str]]:
        """A hyphen between number words reads as a space."""
        forms = {
            letter: {unicodedata.normalize(form, each) for each in (letter, letter.upper()) for form in ("NFC", "NFD")}
            for letter in self.alphabet.letters
        }
        others = {letter: sorted(written - {letter}) for letter, written in forms.items()}
        return (
            others
            | {" ": ["-", "\u2010", "\u2011", "\u00a0", "\u202f"]}
            | ({"ß": ["ss", "SS"]} if "ß" in forms else {})
        )
