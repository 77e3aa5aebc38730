"""Lithuanian words from speech recognition, in any inflection, as digits and signs."""

from collections.abc import Iterator
from dataclasses import replace

from textnorm.fst.build import (
    Context,
    Fst,
    Grammar,
    NumberNames,
    Rule,
    cross,
    delete,
    inputs,
    insert,
    maybe,
    one_of,
    repeat,
    seq,
)
from textnorm.grammar import written
from textnorm.grammar.costs import LAST_RESORT, SPECIFIC, USUAL
from textnorm.grammar.digits import between, digits, integer, padded
from textnorm.grammar.edges import END, after
from textnorm.grammar.evaluation import patterns_of
from textnorm.grammar.inverse import Inverse, invert_lowercase, lower, stop
from textnorm.grammar.writing import inverse_of

from .language import LITHUANIAN
from .numerals import (
    GROUP_ZEROS,
    MOST_DIGITS,
    WHOLE_COUNTS,
    hundreds,
    last_two,
    ordinal_endings,
    ordinal_names,
    ordinal_stems,
    scale_word,
)

_CASES = LITHUANIAN.system.values["case"]
_ORDINAL_FORMS = "number case gender ordinals"


def _noun(lemma: str) -> Fst:
    return lower(LITHUANIAN.morphology.word(lemma).usual_forms)


def _cardinals() -> Fst:
    """Each word may stand in any case, since speakers often inflect only the last."""
    tables = list(map(LITHUANIAN.numerals, LITHUANIAN.system.forms("case agreement")))
    final = one_of(
        last_two(LITHUANIAN, {value: names[-pick] for value, names in each.items()})
        for each in tables
        for pick in (0, 1)
    )
    one_hundred = cross("1", seq(" ", lower(each[1][0] for each in tables), " ", _noun("šimtas")))
    leading = one_of(one_hundred, (hundreds(LITHUANIAN, case) for case in _CASES))
    group = one_of(seq(delete("0"), final), seq(leading, one_of(delete("00"), final)))

    def scaled(zeros: int) -> Fst:
        def noun(count: str) -> Fst:
            return insert(one_of(f" {scale_word(LITHUANIAN, zeros, case, count)}" for case in _CASES))

        counted = (seq(digits(3) @ LITHUANIAN.categories[count] @ group, noun(count)) for count in WHOLE_COUNTS)
        return one_of(delete("000"), seq(delete("001"), noun("one")), counted)

    names = NumberNames(*map(scaled, GROUP_ZEROS), one_of(delete("000"), group))
    return one_of(invert_lowercase(names.of(integer(MOST_DIGITS))), cross(_noun("nulis"), "0"))


def grammar() -> Grammar:
    places = invert_lowercase(patterns_of(LITHUANIAN).machine("places[case] | digit-by-digit"))
    large = [scale for scale in LITHUANIAN.scales.values() if scale.written]
    inverse = inverse_of(LITHUANIAN, _cardinals())
    stems = one_of(ordinal_stems(LITHUANIAN)[value] for value in range(1, 10))
    inverse = replace(
        inverse,
        ordinals=seq(stems, one_of(ordinal_endings(LITHUANIAN, _ORDINAL_FORMS))),
        halves=one_of(seq(inverse.within(1, 999), cross(" su puse", ",5")), cross("pusantro", "1,5")),
        places=seq(cross(" kablelis ", ","), places).optimize(),
        kept_scales={form: scale.written[0] for scale in large for form in scale.noun.usual_forms},
        round_numbers=False,
    )
    times = inverse.before_words("measure", one_of(map(_noun, ("valanda", "minutė", "sekundė"))))
    return written(LITHUANIAN, [times, *_ordinal_rules(inverse), _everyday_time(inverse)], inverse, tight="°")


def _everyday_time(inverse: Inverse) -> Rule:
    """Pusė dvylikos is 11:30 or a half of twelve, and be dešimt devynios is 8:50."""
    to = one_of(_noun("pusė"), seq("be ", inputs(inverse.within(1, 29)), maybe(" minučių")))
    words = seq(to, " ", inputs(inverse.within(1, 12)))
    return Rule(
        "time", "everyday", words, before=inverse.start, after=inverse.end(inverse.before(inverse.words)), keep=True
    )


def _fractions(inverse: Inverse, stem: Fst) -> Iterator[Rule]:
    """Trys dvidešimtosios is 3/20. Both words are feminine, and the ordinal is pronominal."""
    ending = delete(one_of(ordinal_endings(LITHUANIAN, "number case fem pronominal")))
    tables = map(LITHUANIAN.numerals, LITHUANIAN.system.forms("case fem regular"))
    feminine = lower(*(names for table in tables for names in table.values()))
    count = seq(maybe(inputs(inverse.within(20, 90)), " "), feminine) @ inverse.within(1, 99)
    part = seq(stem @ one_of(between(2, 99), between(101, 999)), ending).optimize()
    no_year = inverse.end(inverse.before(one_of(_noun("metai"), _noun("metinės"))))
    yield inverse.rule(
        "fraction", "fraction", inverse.sign, count, cross(" ", "/"), part, after=no_year, cost=USUAL + 2
    )
    yield from inverse.everyday(seq(inputs(count @ digits(1)), " ", inputs(part @ digits(1))))
    share = seq(inputs(count), " ", inputs(part), " ", inverse.scales, repeat(seq(" ", inverse.words), 0))
    yield Rule("fraction", "share", share, before=inverse.start, after=END, keep=True, cost=LAST_RESORT)
    # Trys šimtosios is 3/100 or the 300th.
    hundredths = seq(inputs(count), " ", inputs(seq(one_of("šimt", "tūkstant"), ending)))
    yield Rule("fraction", "hundredths", hundredths, before=inverse.start, after=no_year, keep=True, cost=USUAL)


def _ordinal_rules(inverse: Inverse) -> Iterator[Rule]:
    stem = invert_lowercase(ordinal_names(LITHUANIAN, ordinal_stems(LITHUANIAN), 3).of(integer(4)))
    ending = one_of(ordinal_endings(LITHUANIAN, _ORDINAL_FORMS))
    ordinal = seq(stem, insert("-"), ending).optimize()
    yield from inverse.or_kept(inverse.rule("ordinal", "ending", ordinal, cost=USUAL + 1))
    # In a range of years, the next thousand starts a number of its own.
    year = seq(stem @ digits(4), insert("-"), ending).optimize()
    yield inverse.rule("ordinal", "year", year, after=END, cost=USUAL + 3)
    yield from _fractions(inverse, stem)
    # šimtai vaikų is hundreds of children.
    hundreds_of = lower(scale_word(LITHUANIAN, 2, case, "few") for case in _CASES)
    yield Rule("cardinal", "hundreds", hundreds_of, before=inverse.start, after=END, keep=True)
    yield from inverse.small("ordinal", ordinal, seq("-", ending))

    def with_noun(low: int, high: int, lemma: str, short: str) -> Fst:
        return seq(stem @ between(low, high), delete(ending), cross(seq(" ", _noun(lemma)), short)).optimize()

    yield inverse.rule("date", "year", with_noun(100, 2999, "metai", " m."), stop(), after=END, cost=SPECIFIC)
    month = Context(after(patterns_of(LITHUANIAN).machine('table("months", "name")[gen]')))
    yield inverse.rule("date", "day", with_noun(1, 31, "diena", " d."), stop(), before=month, after=END, cost=SPECIFIC)
    minutes = seq(cross(" ", ":"), inverse.within(1, 59) @ padded(), delete(seq(" ", _noun("minutė"))))
    midnight = cross(seq("nulin", one_of("ė", "ės", "ei", "ę", "e", "ėje"), " ", _noun("valanda")), "0")
    clock = one_of(with_noun(1, 24, "valanda", ""), midnight), maybe(minutes), insert(" val."), stop()
    yield inverse.rule("time", "clock", *clock, after=END, cost=SPECIFIC)
