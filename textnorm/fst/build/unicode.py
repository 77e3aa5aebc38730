"""Sets of characters by their Unicode properties, and the two labels that stand for very large sets.

A context that listed every letter would hold a copy of that list for each of its words. So a cue may end in one
of two labels instead, and the decoder looks the character up.
"""

import sys
from array import array
from functools import cache

import pynini
import regex

from textnorm.core.words import LETTER, WORD_CHARACTER
from textnorm.fst.build.builders import ANY_BYTE, CONTINUATION, Fst, byte_in, one_of, repeat, seq

_CODE_POINTS = sys.maxunicode + 1
CLASS_LABELS = 256, 257
NON_ASCII_OTHER, NON_ASCII_LETTER = (pynini.accep(f"[{label}]") for label in CLASS_LABELS)
CHARACTER_CLASS = one_of(NON_ASCII_OTHER, NON_ASCII_LETTER)
ANY_SYMBOLS = repeat(one_of(ANY_BYTE, CHARACTER_CLASS), 0)


@cache
def _every_character(below: int) -> str:
    return "".join(map(chr, range(below)))


def matching(pattern: str, below: int = _CODE_POINTS) -> list[str]:
    """Returns the characters that a regular expression matches, apart from NUL and surrogates."""
    found = regex.findall(pattern, _every_character(below), regex.V1)
    return [each for each in found if each != "\0" and not "\ud800" <= each <= "\udfff"]


def _edges(characters: str) -> "array[int]":
    """Returns the code points at which runs of a character class start and stop."""
    runs = regex.finditer(f"{characters}+", _every_character(_CODE_POINTS), regex.V1)
    return array("I", [edge for run in runs for edge in run.span()])


@cache
def by_lead_byte(characters: str) -> Fst:
    """Accepts every character beyond ASCII that shares its first byte with one of the class."""
    # Beyond the first plane, every lead byte has both letters and others.
    first_plane = regex.findall(characters, _every_character(0x10000), regex.V1)
    found = {each.encode("utf-8", "surrogatepass")[0] for each in first_plane} | {*range(0xF0, 0xF5)}
    by_width = range(0xC2, 0xE0), range(0xE0, 0xF0), range(0xF0, 0xF5)
    return one_of(
        seq(byte_in(found.intersection(each)), repeat(CONTINUATION, rest, rest))
        for rest, each in enumerate(by_width, 1)
    )


def character_arrays(spaced: bool) -> dict[str, "array[int]"]:
    """Unicode's letters and capitals travel in the table, so results do not vary with the Python that runs it."""
    cased = [each for each in matching(r"\p{Lowercase}") if len(each.title()) == 1 and each.title() != each]
    return {
        "word_edges": _edges(WORD_CHARACTER) if spaced else array("I"),
        "letter_edges": _edges(LETTER),
        "lower_case": array("I", map(ord, cased)),
        "upper_case": array("I", [ord(each.title()) for each in cased]),
    }
