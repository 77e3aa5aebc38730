"""Lithuanian text as it is read aloud."""

from textnorm.fst.build import Context, Grammar, mapping, maybe, one_of, repeat, seq, without

from ..common.latin import CLOSING_QUOTE, GAP, LINE_EDGE, OPENING, WORD_END, WORD_START
from .nouns import known_in
from .numerals import word_values
from .rules import (
    abbreviations,
    cardinals,
    codes,
    dates,
    electronic,
    letters,
    measures,
    ordinals,
    roman,
    symbols,
    times,
)
from .writing import ALPHABET, LETTER, LOWER, VOWELS, WORD, listed

_FAMILIES = (electronic, dates, times, codes, measures, cardinals, ordinals, roman, abbreviations, symbols, letters)


def grammar() -> Grammar:
    return Grammar(
        "Lithuanian",
        [rule for family in _FAMILIES for rule in family.rules()],
        equivalents=ALPHABET.equivalents,
        sentence_start=_sentence_start(),
        sentence_end=_sentence_end(),
        options={"ordinals": ["plain", "pronominal"]},
        legacy_encoding="cp1257",
        number_words=word_values(),
    )


def _sentence_start() -> Context:
    opening = seq(repeat(one_of(" ", "\t"), 0), maybe("-", GAP), repeat(one_of(OPENING, "\ufeff"), 0), maybe(" "))
    stop = seq(one_of(list(".!?…")), repeat(one_of(CLOSING_QUOTE, ")"), 0), " ")
    # An initial or an abbreviation that we do not know: one letter, or no vowel.
    shortened = seq(WORD_START, one_of(LETTER, seq(maybe(LETTER), repeat(without(LOWER, one_of(list(VOWELS)))))), ". ")
    return Context(seq(one_of(LINE_EDGE, stop), opening), unless=seq(shortened, opening))


def _sentence_end() -> Context:
    # A common noun has a capital only at the start of a sentence.
    common = without(known_in(), known_in("named")) @ seq(
        mapping((each, each.upper()) for each in ALPHABET.letters), WORD
    )
    first_words = one_of(listed("words", "opener"), common.project("output"))
    opener = seq(GAP, maybe(OPENING), first_words, without(WORD_END, "."))
    return Context(
        seq(maybe(CLOSING_QUOTE), one_of(seq(repeat(one_of(" ", "\r"), 0), one_of(LINE_EDGE, "\t")), opener))
    )
