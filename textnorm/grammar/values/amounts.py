"""Rules for numbers, sums, measures and telephone numbers, and for what links two of them."""

from collections.abc import Iterator, Mapping
from functools import cached_property

import pynini

from textnorm.fst.build import (
    DIGIT,
    Context,
    Fst,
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
    without,
)
from textnorm.fst.build.builders import ANY_BYTE
from textnorm.grammar.costs import CERTAIN, LAST_RESORT, SPECIFIC, USUAL
from textnorm.grammar.digits import NONZERO, digits, fraction_signs, grouped
from textnorm.grammar.edges import ANY_LETTER, LATIN_LETTER, NUMBER_END, WORD_END, WORD_START, after
from textnorm.grammar.evaluation import patterns_of
from textnorm.grammar.language import Language
from textnorm.grammar.values.names import CLOSE, GAP, OPEN, START, Names

_RAISED = one_of(list("⁰¹²³⁴⁵⁶⁷⁸⁹⁻^"))
# The next part of a measure may follow these at once: 5ft11in, 1h30min.
_JOINABLE = ("foot", "pound", "stone", "day", "hour", "minute", "meter")


def _grouped(separator: str, least: int = 1) -> Fst:
    return seq(NONZERO, repeat(DIGIT, 0, 2), repeat(seq(delete(separator), digits(3)), least))


def _naming(names: Mapping[str, str]) -> Fst:
    return mapping((word, f"{OPEN}{unit}|") for word, unit in names.items())


class Amounts:
    def __init__(self, language: Language, names: Names) -> None:
        self._language, self._names = language, names
        self._close = insert(CLOSE)
        self._and = one_of(language.tables.listed("words", "and") + language.tables.listed("heard", "and"))
        # After a number word, the written task has left the start of the same amount in words.
        words = one_of(word for word, value in language.number_words.items() if value != "." and language.space)
        unfinished = one_of("^", "^+", "^-", seq(WORD_START, words, maybe(" ", self._and), one_of(" ", "-")))
        self._start = Context(WORD_START, unless=one_of(START.unless or Fst(), unfinished))
        self._sign = maybe(one_of("-", delete("+")))

    @cached_property
    def _decimal(self) -> Fst:
        point, separators = self._language.point, [*self._language.separators, "'"]
        other = "," if point == "." else "."
        lakhs = seq(NONZERO, maybe(DIGIT), repeat(seq(delete(","), digits(2))), delete(","), digits(3))
        thousands = seq(NONZERO, repeat(DIGIT, 0, 2), maybe(delete(" "), digits(3)), repeat(seq(delete(" "), "000")))
        whole = one_of(repeat(DIGIT), map(_grouped, separators), thousands, [lakhs] * (point == "."))
        places = repeat(DIGIT)
        # The other mark separates decimals only where it cannot separate thousands.
        borrowed = without(seq(places, other, places), inputs(grouped(other, 1, 1))) @ seq(
            places, cross(other, "."), places
        )
        spaced = seq(_grouped(" "), cross(other, "."), digits(1, 2)) if " " in separators else Fst()
        foreign = one_of(_grouped(point, 2), seq(_grouped(point), cross(other, "."), digits(1, 2)))
        bare = seq(cross(".", "0."), places) if point == "." else Fst()
        return one_of(seq(whole, maybe(cross(point, "."), places)), borrowed, spaced, foreign, bare)

    @cached_property
    def _fraction(self) -> Fst:
        slash = cross(one_of("/", "\u2044", seq(" ", self._names.words("over"), " ")), "/")
        plain = seq(digits(1, 3), slash, NONZERO, repeat(DIGIT, 0, 2))
        mixed = one_of(
            seq(cross(" ", "+"), plain @ seq(DIGIT, "/", digits(1, 2))), seq(cross(maybe(" "), "+"), fraction_signs())
        )
        parts = mapping(self._names.pairs("part"))
        if "part" in self._language.machines:
            parts = patterns_of(self._language).machine("part[pl]").copy().invert()
        plain = one_of(plain, seq(digits(1, 2), cross(" ", "/"), parts))
        return one_of(plain, fraction_signs(), seq(digits(1, 6), one_of(mixed, self._half)))

    @cached_property
    def _amount(self) -> Fst:
        return one_of(self._decimal, self._fraction)

    @cached_property
    def _half(self) -> Fst:
        return cross(seq(maybe(" "), self._names.words("and a half")), "+1/2")

    @cached_property
    def _words(self) -> Fst:
        """What the written task leaves in words. These are costly, so only the commonest rules read them."""
        counts = {word: str(value) for word, value in self._language.number_words.items() if value in range(1, 100)}
        return one_of(seq(mapping(counts), self._half), mapping(self._names.pairs("fraction")))

    @cached_property
    def _shares(self) -> Fst:
        """These count only a unit or a scale word: medio litro, but medio ambiente."""
        return mapping(self._names.pairs("share"))

    @cached_property
    def _counting(self) -> Fst:
        return one_of(self._amount, seq(one_of(self._words, self._shares), delete(one_of(self._language.space, "-"))))

    def _scale(self, *, in_sums: bool = False) -> Fst:
        """The weight lets 5 KGS be a code, and no thousands."""
        return seq(
            delete(one_of(GAP, "-")), mapping(self._names.scales(in_sums=in_sums)), pynini.accep("", weight=1)
        ).optimize()

    def _rule(
        self, kind: str, name: str, *parts: Fst, head: int, cost: int = USUAL, end: Context | None = None
    ) -> Rule:
        """`head` is the index of the part that writes the unit, which goes first. A sign may lead the parts."""
        order = [head + 1, 0, *(index + 1 for index in range(len(parts) + 1) if index != head)]
        body = [self._sign, *parts, self._close]
        return Rule(kind, name, body, order=order, before=self._start, after=end or Context(self._names.end), cost=cost)

    def rules(self) -> Iterator[Rule]:
        yield from self._numbers()
        yield from self._with_units()
        yield from self._sums()
        yield from self._others()

    def _numbers(self) -> Iterator[Rule]:
        number, names = insert(f"{OPEN}|"), self._names
        end = Context(names.end, unless=one_of(_RAISED, seq(one_of(".", ","), DIGIT)))
        yield self._rule("number", "number", number, self._amount, self._plain_scale, head=0, end=end)
        said = one_of(seq(self._words, self._plain_scale), seq(self._shares, self._scale()))
        yield self._rule("number", "words", number, said, head=0, end=Context(names.end, unless="-"))
        times_ten = seq(GAP, one_of("x", "×", "*", "·"), GAP, "10^")
        exponent = seq(
            one_of(cross(one_of("e", "E", times_ten), "e"), "^"), maybe(one_of("-", delete("+"))), digits(1, 2)
        )
        yield self._rule("number", "exponent", number, self._decimal, exponent, head=0, end=end)
        ordinal, rank = insert(f"{OPEN}ordinal|"), one_of(digits(1, 6), grouped(",", 1, 1))
        marks, leads, articles = map(names.words, ("ordinal mark", "ordinal lead", "before dotted ordinal"))
        yield Rule(
            "ordinal",
            "mark",
            [ordinal, rank, delete(marks), self._close],
            before=START,
            after=Context(names.end),
            cost=SPECIFIC,
        )
        yield Rule(
            "ordinal",
            "lead",
            [delete(seq(leads, GAP)), ordinal, rank, self._close],
            after=Context(NUMBER_END),
            cost=SPECIFIC,
        )
        if articles.num_states():
            body = [ordinal, digits(1, 3), delete("."), self._close]
            yield Rule("ordinal", "dot", body, before=Context(after(articles)), after=Context(" "), cost=SPECIFIC)
            yield Rule(
                "ordinal",
                "dot",
                body,
                before=START,
                after=Context(seq(" ", self._language.alphabet.lower)),
                cost=SPECIFIC,
            )

    @cached_property
    def _plain_scale(self) -> Fst:
        return maybe(self._scale())

    def _with_units(self) -> Iterator[Rule]:
        names = self._names
        words = {typed for word in names.listed("also a word") for typed in (word, word.capitalize(), word.upper())}
        sure = {word: unit for word, unit in names.units.items() if word not in words}
        of = one_of(word + " " * (word[-1] != "'") for word in names.listed("of"))
        gap = delete(one_of(GAP, "-", seq(" ", of)))
        # The k of kg is no thousand.
        apart = maybe(self._scale(), delete(one_of(self._language.space, "-")), maybe(delete(of)))
        start = self._counting, apart, gap
        # In 5 mg/dl, the unit goes on.
        goes_on = one_of(_RAISED, seq("/", ANY_LETTER))
        is_money = {word: unit[0] == "$" or unit[0].isupper() for word, unit in sure.items()}
        measures = _naming({word: unit for word, unit in sure.items() if not is_money[word]})
        yield self._rule(
            "measure", "unit", *start, measures, head=3, cost=SPECIFIC, end=Context(names.end, unless=goes_on)
        )
        currencies = _naming({word: unit for word, unit in sure.items() if is_money[word]})
        dash = maybe(delete(one_of(",-", ".-", ",--")))
        yield self._rule(
            "money", "sign-last", self._counting, self._sum_scale, dash, gap, currencies, head=4, cost=SPECIFIC
        )
        yield self._rule(
            "money",
            "scale-last",
            self._amount,
            delete(GAP),
            currencies,
            seq(
                delete(" "),
                mapping({word: each for word, each in names.scales(in_sums=False).items() if len(word) > 3}),
            ),
            head=2,
            cost=SPECIFIC + 1,
            end=Context(NUMBER_END, unless=seq(GAP, DIGIT)),
        )
        yield self._rule(
            "money",
            "named",
            delete(seq("$", GAP)),
            self._amount,
            self._sum_scale,
            gap,
            currencies,
            head=4,
            cost=SPECIFIC,
        )
        yield self._rule(
            "money",
            "coins",
            self._decimal,
            delete(GAP),
            _naming({word: f"coin {code}" for word, code in names.coins.items()}),
            head=2,
            cost=SPECIFIC + 1,
        )
        joinable = _naming({word: unit for word, unit in names.units.items() if unit.partition("/")[0] in _JOINABLE})
        yield self._rule(
            "measure", "joined", self._amount, delete(GAP), joinable, head=2, cost=SPECIFIC, end=Context(DIGIT)
        )
        unsure = _naming({word: unit for word, unit in names.units.items() if word in words})
        closed = Context(
            NUMBER_END,
            unless=one_of(goes_on, "'", seq(" ", without(one_of(LATIN_LETTER, DIGIT), "x")), seq(" x", LATIN_LETTER)),
        )
        yield self._rule(
            "measure", "last-word", self._amount, delete(GAP), unsure, head=2, cost=SPECIFIC + 1, end=closed
        )
        following = Context(seq(CLOSE, GAP))
        yield Rule(
            "measure",
            "second-part",
            [self._amount, delete(GAP), unsure, self._close],
            order=(2, 0, 1, 3),
            before=following,
            after=Context(NUMBER_END),
            cost=SPECIFIC,
        )
        pounds = one_of(word for word, unit in names.units.items() if unit.startswith("pound"))
        yield self._rule(
            "measure",
            "first-part",
            self._amount,
            delete(GAP),
            unsure,
            head=2,
            cost=SPECIFIC,
            end=Context(seq(" ", digits(1, 2), GAP, pounds)),
        )
        inches = seq(cross(one_of('"', "″", "”", "''"), f"{OPEN}inch|"))
        unquoted = Context(
            WORD_START, unless=one_of(DIGIT, seq(one_of('"', "“", "„"), repeat(without(ANY_BYTE, '"', "\n"), 0)))
        )
        yield Rule(
            "measure",
            "inches",
            [self._amount, inches, self._close],
            order=(1, 0, 2),
            before=unquoted,
            after=Context(WORD_END),
            cost=SPECIFIC,
        )
        feet = Context(seq(GAP, inputs(self._amount), inputs(inches)))
        yield Rule(
            "measure",
            "feet",
            [digits(1, 3), cross(one_of("'", "′"), f"{OPEN}foot|"), self._close],
            order=(1, 0, 2),
            before=START,
            after=feet,
            cost=SPECIFIC,
        )

    @cached_property
    def _sum_scale(self) -> Fst:
        return maybe(self._scale(in_sums=True))

    def _sums(self) -> Iterator[Rule]:
        lead, gap = _naming(self._names.leading), delete(GAP)
        dash = maybe(delete(one_of(",-", ".-")))
        yield self._rule("money", "sign-first", lead, gap, self._amount, self._sum_scale, dash, head=0, cost=SPECIFIC)
        signs = _naming({word: code for word, code in self._names.leading.items() if not word[-1].isalpha()})
        negative = one_of(seq(signs, gap), seq(lead, delete(" ")))
        body = [negative, "-", self._amount, self._sum_scale, self._close]
        yield Rule("money", "negative", body, before=START, after=Context(self._names.end), cost=SPECIFIC)

    def _others(self) -> Iterator[Rule]:
        names, patterns = self._names, patterns_of(self._names.language)
        dialled = repeat(one_of(DIGIT, "+", delete(without(ANY_BYTE, DIGIT, "+"))))
        for name, start in (
            ("telephone-shape", START),
            (
                "announced-telephone",
                Context(seq(WORD_START, names.language.tables.words("telephone"), maybe(":"), GAP)),
            ),
        ):
            number = seq(insert(f"{OPEN}phone|"), patterns.machine(name) @ dialled, self._close)
            yield Rule("phone", name, number, before=start, after=Context(NUMBER_END), cost=CERTAIN + 1)
        next_amount = Context(seq(maybe("-"), one_of(DIGIT, list(names.leading), inputs(fraction_signs()))))
        space, words = self._language.space, names.language.tables.words
        dash = one_of("-", " - ", seq(GAP, one_of("~", "〜", "～", "…"), GAP))
        links = {
            "to": one_of(dash, seq(space, one_of(words("to"), names.words("to")), space)),
            "and": one_of(", ", seq(space, self._and, " ")),
        }
        for name, link in links.items():
            yield Rule(
                "link",
                name,
                cross(link, f"{OPEN}{name}|{CLOSE} "),
                before=Context(CLOSE),
                after=next_amount,
                cost=USUAL,
            )
        # Digits that no rule reads whole: 1.2.3, 03/04/25, 4K, 1990s. No part of them is a value.
        run = repeat(DIGIT)
        fields = seq(run, repeat(seq(one_of(list(".,:/^")), run), 0), repeat(LATIN_LETTER, 0))
        unsure = one_of(fields, seq(run, "-", run, repeat(seq("-", run))), OPEN, CLOSE)
        yield Rule("unsure", "digits", cross(unsure, f"{OPEN}?|{CLOSE}"), cost=LAST_RESORT)
        # 102 thirds may have been "a hundred and two thirds".
        part = seq(repeat(LATIN_LETTER, 0), names.words("part ending"))
        yield Rule(
            "unsure",
            "parts",
            cross(seq(run, one_of(" ", "-"), part), f"{OPEN}?|{CLOSE}"),
            after=Context(WORD_END),
            cost=LAST_RESORT,
        )
        decade = seq(one_of("'", "18", "19", "20"), DIGIT, "0s")
        yield Rule("unsure", "decade", cross(decade, f"{OPEN}?|{CLOSE}"), after=Context(WORD_END), cost=CERTAIN)
