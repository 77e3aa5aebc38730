"""What is read by the names around it: titles and streets, house numbers, states and rulers."""

from collections.abc import Iterator

from textnorm.fst.build import DIGIT, Context, Rule, cross, inputs, insert, mapping, maybe, one_of, repeat, seq, without

from ..common import abbreviations, roman
from ..common.abbreviations import Place
from ..common.digits import between, digits
from ..common.language import AFTER_DIGITS
from ..common.latin import (
    ANY_LETTER,
    END,
    GAP,
    LINE_EDGE,
    NUMBER_END,
    START,
    WORD_END,
    WORD_START,
    after,
    before,
    capitalized,
)
from ..common.speech import sentence_end
from ..common.tiers import SPECIFIC, USUAL
from .dates import MONTH, SUFFIX
from .numerals import ALPHABET, AMERICAN, Variety

_WORDS, _LISTED = AMERICAN.tables.words, AMERICAN.tables.listed
_STATES = AMERICAN.tables.rows("states")
_NAME = seq(ALPHABET.upper, repeat(ANY_LETTER)).optimize()
_OPENERS = one_of(map(capitalized, _LISTED("words", "opener")))
_PROPER = without(ALPHABET.name, _OPENERS)
_DIRECTIONS = {"N": "North", "S": "South", "E": "East", "W": "West"}
_DIRECTIONS |= {"NE": "Northeast", "NW": "Northwest", "SE": "Southeast", "SW": "Southwest"}


def places() -> dict[str, Place]:
    """St. and Dr. are titles before a name, unless they close a street's name."""
    ordinals = AMERICAN.tables.names("ordinal").values()
    number_words = one_of(AMERICAN.tables.names("cardinal").values())
    surely_street = one_of(ordinals, _LISTED("words", "street name"), seq(number_words, GAP, _PROPER))
    name_next = abbreviations.name_next(AMERICAN.language)
    return {
        "title": Place(after=Context(name_next, unless=sentence_end(AMERICAN.language)), cost=USUAL),
        "street": Place(Context((0, after(surely_street)), (11, after(_PROPER))), None, USUAL - 1),
        "after name": Place(Context(after(one_of(_PROPER, "and"), maybe(","))), None, USUAL + 12),
        "county": Place(Context(after(one_of("in", "of", "from")), seq(",", GAP)), Context(name_next)),
        "before saint": Place(after=Context(before(_WORDS("saint")))),
        "between names": Place(Context(after(_NAME)), Context(seq(GAP, ALPHABET.upper))),
        "before year": Place(after=Context(seq(maybe(GAP), digits(3, 4), NUMBER_END))),
        "before date": Place(after=Context(seq(maybe(","), GAP, one_of(seq(MONTH, WORD_END), DIGIT)))),
        # "No 5" and "no. 5", but not "He said no. 5 men agreed"
        "number": Place(
            Context(WORD_START, unless=after(one_of("said", "say", "says"))), Context(seq(maybe(GAP), DIGIT))
        ),
    }


def rules(variety: Variety) -> Iterator[Rule]:
    yield from _addresses(variety)
    yield from _rulers(variety)
    # The pronoun too is written so, in headlines.
    shouted = Context(WORD_START, unless=after(repeat(ALPHABET.upper, 2)))
    yield Rule("letters", "spelled", cross("US", "U S"), before=shouted, after=END, cost=USUAL)


def _addresses(variety: Variety) -> Iterator[Rule]:
    direction = seq(one_of(list(_DIRECTIONS)), maybe("."))
    word = one_of(_PROPER, seq(repeat(DIGIT), SUFFIX))
    street = seq(word, maybe(GAP, word), GAP, one_of(_LISTED("words", "street")), WORD_END)
    house = one_of(variety.in_pairs(between(1, 9)), variety.year)
    start = Context(WORD_START, unless=after(_WORDS("about", "dated")))
    yield Rule(
        "address", "house", house, before=start, after=Context(seq(GAP, maybe(direction, GAP), street)), cost=USUAL - 3
    )
    named = seq(mapping(_DIRECTIONS), cross(maybe("."), ""))
    body = [one_of(house, variety.cardinal(between(1, 99))), " ", named]
    yield Rule("address", "direction", body, before=START, after=Context(seq(GAP, street)), cost=SPECIFIC)

    code = mapping((row["code"], row["name"]) for row in _STATES)
    town = Context(after(_NAME, ","))
    postal = seq(digits(5), maybe("-", digits(4)))
    yield Rule(
        "address", "state", code, before=town, after=Context(seq(maybe(","), GAP, postal, NUMBER_END)), cost=SPECIFIC
    )
    lives = Context(after(one_of("in", "from", "to", "near"), repeat(seq(GAP, _NAME)), ","))
    closed = Context(one_of(list(".,;)"), LINE_EDGE))
    yield Rule("address", "state", code, before=lives, after=closed, cost=SPECIFIC)
    short = mapping((row["short"], row["name"]) for row in _STATES if row["short"])
    yield Rule("address", "state", short, before=town, after=Context("", unless=seq(GAP, _PROPER)), cost=SPECIFIC)
    state = Context(after(one_of(row["name"] for row in _STATES), maybe(",")))
    zip_code = seq(variety.language.digit_by_digit, maybe(cross("-", ", "), variety.language.digit_by_digit))
    yield Rule("address", "postal", zip_code, only=postal, before=state, after=AFTER_DIGITS, cost=SPECIFIC)


def _rulers(variety: Variety) -> Iterator[Rule]:
    """Henry VIII. A lone I needs more than a first name: "I told Henry I would"."""
    body = [insert("the "), variety.ordinal(roman.SMALL)]
    ruler = Context(after(_WORDS("ruler")))
    titled = Context(after(_WORDS("ruler title"), repeat(seq(GAP, _NAME))))
    long = without(inputs(roman.SMALL), roman.ONE_LETTER)
    for cue in ruler, titled:
        yield Rule("roman", "ruler", body, only=long, before=cue, after=END, cost=SPECIFIC - 1)
    yield Rule("roman", "name", "X", before=Context(after("Malcolm")), after=END, keep=True)
    # John Smith III
    heir = Context(after(_WORDS("ruler"), maybe(GAP, ALPHABET.upper, "."), GAP, _PROPER, maybe(",")))
    yield Rule("roman", "heir", body, only=one_of("II", "III", "IV"), before=heir, after=END, cost=SPECIFIC + 1)
    single = roman.letter_end(variety.language)
    yield Rule("roman", "ruler", body, only=roman.ONE_LETTER, before=titled, after=single, cost=SPECIFIC - 1)
    initial = seq(".", GAP, one_of(without(_NAME, _OPENERS), ALPHABET.upper), WORD_END)
    no_initial = Context(*single.cues, unless=one_of(initial, single.unless or []))
    yield Rule("roman", "ruler", body, only=one_of("V", "X"), before=ruler, after=no_initial, cost=SPECIFIC - 1)
    shown = Context(one_of(before("of"), "'s", "’s", ",", ".", ";", ")", " (", LINE_EDGE), unless=initial)
    yield Rule("roman", "ruler", body, only=one_of("I"), before=ruler, after=shown, cost=SPECIFIC - 1)
