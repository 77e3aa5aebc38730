"""A language's letters, and the other ways in which people type them."""

import unicodedata
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property
from string import ascii_lowercase

from textnorm.fst.build import Fst, mapping, one_of, repeat, seq, without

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


BASIC_LATIN = Alphabet(ascii_lowercase)


def capitalized(word: str) -> str:
    return word[:1].upper() + word[1:]


def in_any_case(words: Iterable[str]) -> list[str]:
    """Returns the words as they are, with a capital, and all in capitals."""
    return [cased for word in words for cased in (word, capitalized(word), word.upper())]
