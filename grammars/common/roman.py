"""Roman numerals that count: after a label, or too long to be anything else."""

from collections.abc import Iterator

from textnorm.fst.build import Context, Fst, Rule, inputs, maybe, one_of, seq, without

from .digits import roman
from .language import Language
from .latin import GAP, LINE_EDGE, NUMBER_END, WORD_END, WORD_START, capitalized
from .tiers import SPECIFIC, USUAL

SMALL = roman(range(1, 40))
ONE_LETTER = one_of("I", "V", "X")
_ANY = roman(range(1, 400))


def letter_end(language: Language) -> Context:
    """A single letter is no numeral where it starts a spelled word, such as I B M, or where I is the pronoun."""
    verb = seq(one_of(" ", "'", "’"), language.tables.words("after pronoun"), WORD_END)
    return Context(NUMBER_END, unless=one_of(seq(" ", language.alphabet.upper, WORD_END), verb, _number(language)))


def _number(language: Language) -> Fst:
    """V8 holds no numeral, and nor does V eight."""
    return seq(" ", one_of(language.tables.names("cardinal").values(), language.forms[0].one.values()))


def rules(language: Language) -> Iterator[Rule]:
    tables = language.tables
    labels = [capitalized(word) for word in tables.listed("words", "label")]
    label = Context(seq(WORD_START, one_of(labels, map(str.upper, labels)), GAP))
    named = language.cardinal(_ANY)
    long = without(inputs(_ANY), ONE_LETTER, "L", "C")
    end, single_end = Context(WORD_END), letter_end(language)
    yield Rule("roman", "label", named, only=long, before=label, after=end, cost=SPECIFIC)
    yield Rule("roman", "label", named, only=ONE_LETTER, before=label, after=single_end, cost=SPECIFIC)
    lower_label = Context(seq(WORD_START, tables.words("label"), GAP))
    yield Rule("roman", "label", named, only=one_of("V", "X"), before=lower_label, after=single_end, cost=SPECIFIC)

    also_letters = one_of(tables.listed("capitals", "not roman"))
    below_ninety = inputs(roman(range(1, 90)))
    sure = without(long @ below_ninety, also_letters)
    no_code = Context(NUMBER_END, unless=_number(language))
    yield Rule("roman", "numeral", named, only=sure, before=Context(WORD_START), after=no_code, cost=USUAL)
    heading = Context(seq(LINE_EDGE, maybe(GAP), maybe(one_of("(", "[", '"'))))
    closed = seq(maybe(one_of(".", ")", "]", ":")), maybe(GAP), one_of(LINE_EDGE, "--", "—"))
    yield Rule("roman", "heading", named, only=without(inputs(_ANY), "C", "L"), before=heading, after=Context(closed))
