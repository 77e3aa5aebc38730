"""Moved to `textnorm.grammar`."""

from textnorm.fst.build import Context, Fst, maybe, one_of, seq
from textnorm.grammar import edges
from textnorm.grammar.alphabet import *  # noqa: F403
from textnorm.grammar.alphabet import BASIC_LATIN, in_any_case
from textnorm.grammar.edges import *  # noqa: F403

ENGLISH_LETTERS = BASIC_LATIN
# Grammars used this in the middle of a cue too.
ANY_LETTER = edges.LATIN_LETTER
DASH = seq(maybe(" "), "-", maybe(" ")).optimize()
FREE = Context(one_of(list(" \t([„“=/\n")))
NEVER = Context(Fst())


def any_case(words: list[str]) -> Fst:
    return one_of(in_any_case(words))
