"""Rules that leave an amount in words where only a part of it could become digits.

Each guard matches the whole amount at the highest cost. So a rule that reads as much still wins, and one that reads
less does not.
"""

from collections.abc import Iterator
from functools import cached_property

from textnorm.fst.build import Context, Fst, Rule, inputs, maybe, one_of, repeat, seq, without
from textnorm.fst.build.builders import ANY_BYTE
from textnorm.grammar.costs import LAST_RESORT, SPECIFIC
from textnorm.grammar.digits import NONZERO
from textnorm.grammar.features import Features
from textnorm.grammar.inverse import Inverse, lower
from textnorm.grammar.language import Language

_ANYTHING = repeat(ANY_BYTE, 0)


def heard(language: Language, *roles: str) -> Fst:
    """Accepts the words of heard.tsv that have one of the roles. A word in braces is accepted in every form."""
    words = language.tables.listed("heard", *roles)
    return lower(*(language.morphology.phrase(word).usual_forms if "{" in word else [word] for word in words))


def guard_rules(language: Language, inverse: Inverse, currencies: Fst) -> Iterator[Rule]:
    """`currencies` accepts the names of those whose sign is moved before the number."""
    guards = _Guards(language, inverse)
    rules = [*guards.shares(), *guards.runs(), *guards.ranges(currencies)]
    # A language that lacks a list of words lacks the guards that need it.
    return (rule for rule in rules if all(isinstance(part, str) or part.num_states() for part in rule.parts))


class _Guards:
    def __init__(self, language: Language, inverse: Inverse) -> None:
        self._language, self._inverse, self._space = language, inverse, language.space
        # What stands before a scale word. A free choice between all words would make the scanner too large.
        self._joint = maybe(self._space) if inverse.compounds else seq(self._space)
        self._small = one_of(without(inverse.words, inverse.scales), self._names(1, 99), inputs(inverse.digit))
        compounds = without(inputs(inverse.whole), seq(_ANYTHING, " ", _ANYTHING)) if inverse.compounds else Fst()
        self._word = one_of(self._small, inverse.scales, compounds).optimize()
        self._more = repeat(seq(self._space, self._word), 0)
        self._words = seq(one_of(self._word, inverse.one, inverse.articles), self._more).optimize()
        self._and = seq(self._space, heard(language, "and"))
        self._rest = repeat(seq(maybe(self._and), self._space, self._word), 0)

    def _names(self, low: int, high: int) -> Fst:
        return inputs(self._inverse.within(low, high))

    @cached_property
    def _scales(self) -> dict[int, Fst]:
        """The words that multiply, by their count of zeros."""
        names = {len(str(value)) - 1: each for value, each in self._language.numerals(Features()).items() if value > 99}
        names |= {zeros: scale.noun.usual_forms for zeros, scale in self._language.scales.items()}
        return {zeros: lower(each) for zeros, each in sorted(names.items())}

    def _scales_from(self, least: int) -> Fst:
        return one_of(words for zeros, words in self._scales.items() if zeros >= least)

    def _keep(self, name: str, *pieces: Fst | str, unless: Fst | None = None) -> Rule:
        body = seq(inputs(self._inverse.sign), *pieces).optimize()
        after = Context(self._inverse.word_end, unless=unless)
        return Rule("cardinal", name, body, before=self._inverse.start, after=after, cost=LAST_RESORT, keep=True)

    def shares(self) -> Iterator[Rule]:
        """Half a million; several hundred; two and a half thousand; a million and a half."""
        language, space, joint = self._language, self._space, self._joint
        count = maybe(self._words, space, maybe(heard(language, "before share"), space))
        share = seq(heard(language, "share"), maybe(space, heard(language, "after share")))
        scale = one_of(self._inverse.scales, heard(language, "scale"))
        yield self._keep("share", count, share, joint, scale, self._rest)
        yield self._keep("share", self._words, space, heard(language, "and a half"))

    def runs(self) -> Iterator[Rule]:
        """Number words in a row that are not one number, and are unlikely to be several."""
        inverse, joint, space = self._inverse, self._joint, self._space
        lead = repeat(seq(self._word, space), 0)
        # three twenty five million
        broken = without(seq(self._small, repeat(seq(space, self._small))), self._names(0, 99))
        yield self._keep("run", lead, broken, joint, inverse.scales, self._rest)
        # hundred and fifty
        yield self._keep("run", inverse.scales, maybe(self._and), space, self._word, self._rest)
        # one thousand five hundred million
        larger = ((words, self._scales_from(zeros + 1)) for zeros, words in self._scales.items() if zeros >= 3)
        rising = one_of(seq(words, self._more, space, later) for words, later in larger)
        yield self._keep("run", maybe(self._words, space), rising, self._more)
        # A scale after the places may stay a word: 2.5 thousand.
        places = without(seq(self._word, self._more), seq(_ANYTHING, space, inverse.scales))
        point = seq(space, self._language.tables.word("point").lower(), space)
        decimal = seq(self._word, self._more, repeat(seq(point, places)))
        yield self._keep("places", decimal)
        yield self._keep("places", lead, broken, point, self._word, self._more)
        # Nine forty is a time, a price or a number. Before a hyphen, the second number belongs to the next word.
        zero_first = seq(inputs(inverse.digit @ "0"), space, inputs(inverse.digit @ NONZERO))
        goes_on = one_of("-", seq(space, one_of(self._word, inverse.ordinals), inverse.word_end))
        hours = self._names(1, 24)
        if (articles := heard(self._language, "article")).num_states():  # un veinte por ciento
            hours = without(hours, articles)
        yield self._keep("pair", hours, space, one_of(self._names(10, 99), zero_first), unless=goes_on)

    def ranges(self, currencies: Fst) -> Iterator[Rule]:
        """In "two to three hundred", the scale may belong to both numbers."""
        inverse, joint, space = self._inverse, self._joint, self._space
        link = one_of(seq(space, heard(self._language, "range"), space), "–")
        goes_on = seq(maybe(self._and), space, self._word, inverse.word_end)
        kept = lower(inverse.kept_scales if inverse.round_numbers else [])
        large = one_of(without(self._scales_from(3), kept), seq(kept, space, currencies))
        hundreds = seq(self._scales.get(2, Fst()), maybe(joint, self._scales_from(3)))
        # The first number is the smaller, so it has no more digits than the second.
        for size in 1, 2, 3:
            first, least = self._names(10 ** (size - 1), 10**size - 1), max(2, 10 ** (size - 1))
            counts = [seq(self._names(least, 999), joint, large)]
            counts += [seq(self._names(least, 99), joint, hundreds)] if size < 3 else []
            yield self._keep("range", first, link, one_of(counts), unless=goes_on)
        # This is 100 and 2000 as likely as 102000.
        two = seq(self._words, joint, self._scales.get(2, Fst()), space, heard(self._language, "and"), space)
        ends = seq(heard(self._language, "between"), space, two, self._names(1, 99), joint, self._scales_from(3))
        yield self._keep("range", ends, unless=one_of(goes_on, seq(self._and, inverse.word_end)))
        if kept.num_states():  # 2 to 3 million
            rest = seq(link, repeat(seq(self._word, space)), kept, inverse.word_end)
            yield inverse.rule("range", "scale", inverse.within(1, 99), after=Context(rest), cost=SPECIFIC + 2)
