"""The written task of a language with a table of ordinals. All the words of a number must be in one case."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace

from textnorm.fst.build import DIGIT, Context, Fst, Grammar, Rule, cross, inputs, insert, maybe, one_of, repeat, seq
from textnorm.grammar import writing
from textnorm.grammar.costs import CERTAIN, LAST_RESORT, SPECIFIC, USUAL
from textnorm.grammar.digits import between, digits, integer
from textnorm.grammar.edges import END, WORD_START
from textnorm.grammar.evaluation import patterns_of
from textnorm.grammar.inflected.numerals import MOST_DIGITS, heard_cardinals, ordinal_words, ordinals
from textnorm.grammar.inverse import Inverse, invert_lowercase, lower, stop
from textnorm.grammar.language import Language

_FORMS = "sg pl case agreement"


def said(language: Language, pattern: str) -> Fst:
    """Reads what a pattern of the spoken task writes, and writes what it reads."""
    return invert_lowercase(patterns_of(language).machine(pattern))


def inverse_of(language: Language) -> Inverse:
    names = (heard_cardinals(language, case).of(integer(MOST_DIGITS)) for case in language.system.values["case"])
    zero = lower(*(language.numerals(form)[0] for form in language.system.forms("case")))
    inverse = writing.inverse_of(language, one_of(map(invert_lowercase, names), cross(zero, "0")))
    point = cross(language.say("point"), language.point)
    large = [scale for zeros, scale in language.scales.items() if zeros > 3]
    return replace(
        inverse,
        places=one_of(inverse.places, seq(point, said(language, "place-names[case agreement]"))),
        kept_scales={form: scale.written[0] for scale in large for form in scale.noun.usual_forms},
        ordinals=lower(*(ordinal_words(language, form).values() for form in language.system.forms(_FORMS))),
    )


def written(
    language: Language, inverse: Inverse, own: Iterable[Rule], mark: Callable[[str], str], date_mark: str = ""
) -> Grammar:
    """`mark` gives what follows an ordinal's digits, from its word. `date_mark` follows those of a day or a year."""
    endings = {ordinal_words(language, form)[5]: form for form in language.system.forms(_FORMS)}
    names = {word: invert_lowercase(ordinals(language, form, heard=True)(integer(6))) for word, form in endings.items()}
    marked = one_of(seq(machine, insert(mark(word))) for word, machine in names.items())
    bare = writing.with_variants(language, one_of(names.values()))
    rules = [
        *own,
        *_ordinals(inverse, writing.with_variants(language, marked), set(map(mark, names))),
        *_dates(language, inverse, bare, date_mark),
        *_fractions(language, inverse, bare),
    ]
    # A hyphen between number words offers two guesses, as in "a thousand or two".
    words = seq(inverse.words, repeat(seq(" ", inverse.words), 0))
    guesses = seq(words, "-", words, maybe(" ", writing.unit_words(language))).optimize()
    rules.append(Rule("cardinal", "guesses", guesses, before=inverse.start, after=END, keep=True, cost=CERTAIN))
    return writing.written(language, rules, inverse)


def _with_stop(machine: Fst, marks: Iterable[str]) -> Fst:
    return seq(machine, stop()).optimize() if "." in marks else machine


def _ordinals(inverse: Inverse, marked: Fst, marks: set[str]) -> Iterator[Rule]:
    ordinal = _with_stop(marked, marks)
    no_compound = Context(WORD_START, unless=seq(DIGIT, "-"))  # 25-tysięczny
    yield inverse.rule("ordinal", "marked", ordinal, before=no_compound, after=END, cost=USUAL + 1)
    yield from inverse.small("ordinal", ordinal, one_of(marks))


def _dates(language: Language, inverse: Inverse, bare: Fst, mark: str) -> Iterator[Rule]:
    patterns = patterns_of(language)
    for name, numbers, noun in (
        ("day", between(1, 31), 'table("months", "name")[case sg]'),
        ("year", between(100, 2999), 'lemmas("year")[case sg pl]'),
    ):
        after = Context(inverse.before(patterns.machine(noun)))
        yield inverse.rule("date", name, (bare @ numbers).optimize(), insert(mark), after=after, cost=SPECIFIC)


def _fractions(language: Language, inverse: Inverse, bare: Fst) -> Iterator[Rule]:
    fraction = said(language, "proper-digits @ any-fraction[case]")
    yield inverse.rule("fraction", "fraction", inverse.sign, fraction, after=END, cost=USUAL + 2)
    yield from inverse.everyday(inputs(fraction @ seq(digits(1), "/", digits(1))))
    # A count before an ordinal is a rarer fraction, or two numbers that digits would run together.
    counted = seq(inputs(inverse.within(1, 99)), " ", inputs(bare @ digits(1, 3))).optimize()
    yield Rule("fraction", "rare", counted, before=inverse.start, after=END, keep=True, cost=LAST_RESORT)
