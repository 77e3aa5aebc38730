"""Word edges and gaps, for contexts. What counts as a letter is defined in `textnorm.core.words`.

A word edge must be the far end of its cue: the first thing on the left, or the last on the right.
"""

from textnorm.core.words import LETTER
from textnorm.fst.build import DIGIT, Context, Fst, byte_in, one_of, repeat, seq, without
from textnorm.fst.build.builders import ANY_BYTE
from textnorm.fst.build.unicode import NON_ASCII_LETTER, NON_ASCII_OTHER, matching

_ASCII_LETTER = one_of(matching(LETTER, below=0x80))
ANY_LETTER = one_of(_ASCII_LETTER, NON_ASCII_LETTER)
# Unlike ANY_LETTER, this lists its characters, so it may stand anywhere.
LATIN_LETTER = one_of(matching(rf"[{LETTER}&&[\p{{Latin}}\p{{Inherited}}]]", below=0x2000))
WORD_START = WORD_END = one_of(without(byte_in(range(0x80)), _ASCII_LETTER), NON_ASCII_OTHER)
NUMBER_END = without(WORD_END, DIGIT)
NOT_DIGIT = without(ANY_BYTE, DIGIT)
LINE_EDGE = "\n"
GAP = repeat(" ", 1, 2)
START = Context(WORD_START)
END = Context(WORD_END)


def after(*pieces: Fst | str) -> Fst:
    """Returns a cue on the left: the pieces from the start of a word, then a gap."""
    return seq(WORD_START, *pieces, GAP)


def before(*pieces: Fst | str) -> Fst:
    """Returns a cue on the right: a gap, then the pieces to the end of a word."""
    return seq(GAP, *pieces, WORD_END)
