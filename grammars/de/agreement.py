"""Ordinals and the number one, whose endings come from the words around them."""

from collections.abc import Iterator
from typing import NamedTuple

from textnorm.fst.build import (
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
    unpacked,
    without,
)

from ..common import roman
from ..common.digits import integer
from ..common.latin import END, GAP, LINE_EDGE, START, after, any_case, before, capitalized
from ..common.speech import sentence_end
from ..common.tiers import SPECIFIC, USUAL
from .numerals import ALPHABET, FORMS, GERMAN, TABLES, cardinal, ordinal

_WORDS = TABLES.words
_NOUN = without(ALPHABET.name, one_of(map(capitalized, TABLES.listed("words", "opener"))))


def _nouns() -> dict[str, Fst]:
    """By gender. Ei is neuter, but the suffix -ei is feminine."""

    def ending_in(role: str) -> Fst:
        endings = TABLES.listed("words", role)
        return (
            one_of(seq(ALPHABET.upper, repeat(ALPHABET.lower, 0), one_of(endings)), map(capitalized, endings)) @ _NOUN
        )

    masculine = ending_in("masculine")
    neuter = without(ending_in("neuter"), masculine, seq(ALPHABET.name, "ei"))
    feminine = without(ending_in("feminine"), masculine, neuter)
    return {"m": without(_NOUN, feminine, neuter), "f": feminine, "": neuter}


NOUNS = _nouns()
_ADJECTIVES = repeat(
    seq(
        without(
            seq(ALPHABET.lower, ALPHABET.word, ALPHABET.lower, "e", maybe(one_of(list("mnrs")))),
            _WORDS("opener", "takes en", "takes e", "dative", "accusative", "genitive"),
            "oder",
        ),
        GAP,
    ),
    0,
)
_STRONG = {"m": "er", "f": "e", "": "es"}


class Ending(NamedTuple):
    text: str
    before: Context
    gender: str | None  # of the noun that must follow, if that matters
    cost: int


def endings() -> Iterator[Ending]:
    """The endings that the left side shows, then those that it does not."""
    # vom dritten bis 5.
    second = seq(one_of("ten", "sten"), GAP, one_of("bis", "und", "oder"), GAP)
    preposition = _WORDS("dative", "genitive")
    weak = Context(after(_WORDS("takes en")), after(preposition, GAP, "der"), second)
    yield Ending("en", weak, None, 0)
    yield Ending("en", Context(after(any_case(["der"]))), "f", 1)
    yield Ending("e", Context(after(_WORDS("takes e"))), None, 2)
    for gender, text in _STRONG.items():
        yield Ending(text, Context(after(_WORDS("takes gender"))), gender, 3)
        yield Ending("er" if gender == "f" else "em", Context(after(preposition)), gender, 10)
        yield Ending("en" if gender == "m" else text, Context(after(_WORDS("accusative"))), gender, 10)
        yield Ending(text, START, gender, 20)


def is_shown(ending: Ending) -> bool:
    """Whether a determiner stands before, so that the dot is no full stop."""
    return ending.cost < 10


def rules() -> Iterator[Rule]:
    yield from _ordinals()
    yield from _one()
    yield from _rulers()


def _ordinals() -> Iterator[Rule]:
    stem = ordinal(one_of(integer(3), "1000"))
    ranked = _WORDS("ranked")
    joined = seq(maybe(GAP), one_of("und", "bis", "oder", "-", "/"), maybe(GAP), integer(3), ".")
    for ending in endings():
        nouns = _NOUN if ending.gender is None else NOUNS[ending.gender]
        if is_shown(ending):
            cues = [before(_ADJECTIVES, nouns)] + (
                [] if ending.gender is not None else [seq(GAP, ALPHABET.lower), ",", joined, sentence_end(GERMAN)]
            )
        else:
            cues = [before(nouns @ ranked), seq(joined, before(nouns @ ranked))]
        suffix = cross(".", ending.text)
        for name, body in ("dot", [stem, suffix]), ("range", [stem, suffix, GERMAN.to, stem, suffix]):
            yield Rule(
                "ordinal",
                f"{name}.{ending.text}",
                body,
                before=ending.before,
                after=Context(*cues),
                cost=SPECIFIC + ending.cost,
            )
    written = seq(delete(seq(maybe("-"), maybe("s"), "t")), "e", maybe(one_of(list("mnrs"))))
    yield Rule("ordinal", "suffix", [stem, written], before=START, after=END, cost=SPECIFIC)
    cell = Context(LINE_EDGE)
    yield Rule("ordinal", "alone", [stem, cross(".", "er")], before=cell, after=cell, cost=USUAL)
    item = Context(seq(LINE_EDGE, maybe(GAP)), after(":"))
    yield Rule(
        "ordinal", "list", [stem, cross(".", "ens")], before=item, after=Context(seq(GAP, ALPHABET.lower)), cost=USUAL
    )


def _one() -> Iterator[Rule]:
    """1 is eins, but an article before a noun."""
    no_count = one_of(after(_WORDS("label", "version")), seq(one_of("straße", "Straße", "weg", "platz"), GAP))
    for form in FORMS:
        left = Context(*form.before.cues, unless=one_of(no_count, seq(one_of(ALPHABET.letter, "-"))))
        for gender, word in form.one.items():
            noun = Context(before(_ADJECTIVES, NOUNS[gender]), unless=before("Uhr"))
            yield Rule("cardinal", f"one.{form.name}", cross("1", word), before=left, after=noun, cost=USUAL - 50)
    several = Context(before(one_of("bis", "oder"), GAP, integer(2), GAP, _NOUN), seq("-", ALPHABET.name))
    yield Rule("cardinal", "one.bare", cross("1", "ein"), before=START, after=several, cost=USUAL - 60)
    span = [cross("1", "ein"), GERMAN.to, cardinal(integer(2))]
    yield Rule("range", "from-one", span, before=START, after=Context(before(_NOUN)), cost=USUAL - 50)


def _rulers() -> Iterator[Rule]:
    """Heinrich VIII. takes the case of the preposition before the name."""
    stem = ordinal(roman.SMALL)
    capital = mapping((each, each.upper()) for each in ALPHABET.letters[:26])
    as_name = unpacked(stem) @ seq(capital, ALPHABET.word)
    names = repeat(seq(GAP, ALPHABET.name), 0)
    for role, articles in ("ruler", "der den dem"), ("queen", "die die der"):
        name = _WORDS(role)
        cues = after(name), after(_WORDS("accusative"), names, GAP, name), after(_WORDS("dative"), names, GAP, name)
        for article, cue, cost in zip(articles.split(), cues, (2, 0, 0), strict=True):
            suffix = "e" if cost or article == "die" else "en"
            body = [insert(f"{article} "), as_name, cross(".", suffix)]
            yield Rule("roman", f"ruler.{article}", body, before=Context(cue), cost=SPECIFIC + cost)
    for ending in filter(is_shown, endings()):
        noun = Context(before(_NOUN if ending.gender is None else NOUNS[ending.gender]))
        long = without(inputs(roman.SMALL), roman.ONE_LETTER)
        yield Rule(
            "roman",
            "ordinal",
            [long @ stem, cross(".", ending.text)],
            before=ending.before,
            after=noun,
            cost=SPECIFIC + 5 + ending.cost,
        )
