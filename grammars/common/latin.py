"""Word edges, spaces and dashes, for languages written in Latin letters."""

import unicodedata
from dataclasses import dataclass
from functools import cached_property

from textnorm.fst.build import DIGIT, Context, Fst, byte_in, cross, mapping, maybe, one_of, repeat, seq, without

_CONTINUATION = byte_in(range(0x80, 0xC0))
_ASCII_OTHER = byte_in(code for code in range(0x80) if not chr(code).isalpha())
_TIMES_AND_DIVIDE = one_of("×", "÷")

# A word goes on through Latin, Greek and Cyrillic letters and combining marks: lead bytes C3 to D4.
# Judging by the lead byte keeps the machines small.
WORD_END = one_of(_ASCII_OTHER, byte_in([0xC2], range(0xD5, 0xF5)), _TIMES_AND_DIVIDE)
WORD_START = one_of(
    _ASCII_OTHER,
    _TIMES_AND_DIVIDE,
    seq(byte_in([0xC2], range(0xD5, 0xE0)), _CONTINUATION),
    seq(byte_in(range(0xE0, 0xF0)), repeat(_CONTINUATION, 2, 2)),
    seq(byte_in(range(0xF0, 0xF5)), repeat(_CONTINUATION, 3, 3)),
)
ANY_LETTER = without(
    one_of(byte_in(range(0x80)), seq(byte_in(range(0xC3, 0xD5)), _CONTINUATION)), _ASCII_OTHER, _TIMES_AND_DIVIDE
)
NUMBER_END = without(WORD_END, DIGIT)
ANY_BYTE = byte_in(range(256))
NOT_DIGIT = without(ANY_BYTE, DIGIT)
LINE_EDGE = "\n"

GAP = repeat(" ", 1, 2)
SPACE = cross(GAP, " ").optimize()
ANY_SPACE = cross(maybe(GAP), " ").optimize()
DASH = seq(maybe(" "), "-", maybe(" ")).optimize()
OPENING = one_of(list("„“\"'‘«»([*•"))
CLOSING_QUOTE = one_of(list("“”\"'’«»"))
START = Context(WORD_START)
END = Context(WORD_END)
# Where a sign belongs to the number after it
FREE = Context(one_of(list(" \t([„“=/"), LINE_EDGE))
# A rule with this context is never chosen, and only adds a candidate.
NEVER = Context(Fst())

_SPACES = "\u00a0\u2002\u2003\u2004\u2005\u2006\u2007\u2008\u2009\u200a\u202f"
_DASHES = "\u2010\u2011\u2012\u2013\u2014\u2015\u2043\u2212\u23af\ufe58\ufe63\uff0d"


@dataclass(frozen=True)
class Alphabet:
    """A language's letters, given in lower case."""

    letters: str
    vowels: str = "aeiouy"

    @property
    def capitals(self) -> list[str]:
        """ß has none of its own."""
        return [each.upper() for each in self.letters if len(each.upper()) == 1]

    @cached_property
    def lower(self) -> Fst:
        return one_of(list(self.letters))

    @cached_property
    def upper(self) -> Fst:
        return one_of(self.capitals)

    @cached_property
    def letter(self) -> Fst:
        return one_of(self.lower, self.upper)

    @cached_property
    def consonant(self) -> Fst:
        return without(self.lower, one_of(list(self.vowels)))

    @cached_property
    def word(self) -> Fst:
        return repeat(self.lower)

    @cached_property
    def name(self) -> Fst:
        return seq(self.upper, self.word).optimize()

    @cached_property
    def to_lower(self) -> Fst:
        """Reads letters of either case, and writes them in lower case."""
        return repeat(mapping((each, each.lower()) for each in [*self.letters, *self.capitals]))

    @property
    def equivalents(self) -> dict[str, list[str]]:
        """Decomposed letters, and every kind of space and dash."""
        decomposed = {each: unicodedata.normalize("NFD", each) for each in [*self.letters, *self.capitals]}
        accented = {each: [form] for each, form in decomposed.items() if form != each}
        return accented | {" ": list(_SPACES), "-": list(_DASHES)}


ENGLISH_LETTERS = Alphabet("abcdefghijklmnopqrstuvwxyz")


def after(*pieces: Fst | str) -> Fst:
    """A cue on the left: the pieces from the start of a word, then a gap."""
    return seq(WORD_START, *pieces, GAP)


def before(*pieces: Fst | str) -> Fst:
    """A cue on the right: a gap, then the pieces to the end of a word."""
    return seq(GAP, *pieces, WORD_END)


def abbreviation(written: str) -> Fst:
    """The space after a dot inside an abbreviation is often left out: t. y. and t.y."""
    first, *others = written.split(". ")
    return seq(first, *(seq(".", maybe(" "), other) for other in others))


def capitalized(word: str) -> str:
    return word[:1].upper() + word[1:]


def any_case(words: list[str]) -> Fst:
    """The words as they are, with a capital, or all in capitals."""
    return one_of(words, map(capitalized, words), map(str.upper, words))
