"""Lithuanian text as it is read aloud."""

from textnorm.fst.build import Context, Grammar, mapping, one_of, seq, without

from ..common.sentences import sentence_end_cue, sentence_start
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
from .writing import ALPHABET, WORD, listed

_FAMILIES = (electronic, dates, times, codes, measures, cardinals, ordinals, roman, abbreviations, symbols, letters)


def grammar() -> Grammar:
    return Grammar(
        "Lithuanian",
        [rule for family in _FAMILIES for rule in family.rules()],
        equivalents=ALPHABET.equivalents,
        sentence_start=sentence_start(ALPHABET),
        sentence_end=_sentence_end(),
        options={"ordinals": ["plain", "pronominal"]},
        legacy_encoding="cp1257",
        number_words=word_values(),
    )


def _sentence_end() -> Context:
    # A common noun has a capital only at the start of a sentence.
    common = without(known_in(), known_in("named")) @ seq(
        mapping((each, each.upper()) for each in ALPHABET.letters), WORD
    )
    return Context(sentence_end_cue(one_of(listed("words", "opener"), common.project("output"))))
