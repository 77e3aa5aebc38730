"""Written syllables, each as its root, its vowel sign and its other marks."""

from typing import NamedTuple

import regex

from textnorm.core.stage import checked_text
from textnorm.tasks.text._characters import CharacterTable
from textnorm.tasks.text._syllables import BREAKS, FLAGS, clusters

_MOST_KNOWN = 100_000
_LONGEST_KNOWN = 16
_BREAK = regex.compile("|".join(rf"(\p{{GCB={name}}})" for name in BREAKS))
# Unicode leaves the conjuncts of these scripts apart, since not every font joins them.
_MORE_SCRIPTS = r"[\p{Knda}\p{Guru}\p{Sinh}\p{Sylo}]"
_FLAGS = {
    "picture": r"\p{Extended_Pictographic}",
    "consonant": rf"\p{{InCB=Consonant}}|(?={_MORE_SCRIPTS})\p{{InSC=Consonant}}",
    "linker": r"\p{InCB=Linker}|[\u0ccd\u0a4d\ua806]",
    "weak linker": r"\u0dca",
    "inside": r"\p{InCB=Extend}",
}
_SIGN = r"\p{InSC=Vowel_Dependent}"
# The root reaches to the last letter, and holds its nukta.
_PARTS = regex.compile(rf"(.*[^\p{{M}}\u200c\u200d]\p{{InSC=Nukta}}*|)({_SIGN}*)(.*)", regex.DOTALL)


class Grapheme(NamedTuple):
    """The three parts, joined, are the syllable as it was written."""

    root: str
    vowel_sign: str
    marks: str

    @property
    def text(self) -> str:
        return "".join(self)


def graphemes(text: str) -> list[Grapheme]:
    """Splits any text into written syllables. It normalizes nothing, so joined again they give `text`."""
    return clusters(_TABLE, checked_text(text), _known, _parsed)


def _parsed(cluster: str) -> Grapheme:
    grapheme = Grapheme(*_PARTS.match(cluster).groups())
    if len(_known) < _MOST_KNOWN and len(cluster) <= _LONGEST_KNOWN:
        _known[cluster] = grapheme
    return grapheme


def _value(character: str) -> int:
    found = _BREAK.match(character)
    flags = sum(FLAGS[name] for name, pattern in _FLAGS.items() if regex.match(pattern, character))
    return flags | (found.lastindex - 1 if found else 0)


_TABLE = CharacterTable(_value)
_known: dict[str, Grapheme] = {}
