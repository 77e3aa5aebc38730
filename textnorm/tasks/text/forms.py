"""Unicode's four normalization forms."""

from collections import Counter
from collections.abc import Callable, Iterator, Mapping
from functools import cache, lru_cache
from itertools import chain, groupby
from typing import Any

import unicodedata2

from textnorm.core.summary import Summary
from textnorm.tasks.text._characters import CharacterTable
from textnorm.tasks.text._forms import (
    COMPOSES_BACKWARDS,
    COMPOSES_FORWARDS,
    NEVER_IN_FORM,
    doubtful_spans,
    normalized_lines,
)
from textnorm.tasks.text.step import Replacement, StepOptions, TextRewriter

_LONG_SPAN, _MOST_CACHED = 100, 4096
_LEADING_JAMO, _LATER_JAMO = range(0x1100, 0x1113), [*range(0x1161, 0x1176), *range(0x11A8, 0x11C3)]
# All characters that are composed of two others lie here, but for Hangul. A test holds this to the installed data.
COMPOSED_RANGES = [range(0xC0, 0x3100), range(0x10000, 0x17000)]


class UnicodeForm(TextRewriter):
    """The form is the grammar's option of that name, or else NFC."""

    kind = "unicode"

    def __init__(self, settings: Mapping[str, Any], options: StepOptions) -> None:
        super().__init__(settings, options)
        self._form = self._options.get("form", "NFC")
        self.idempotent_key = self._form, *self._protected

    def _replacements(self, text: str) -> Iterator[Replacement]:
        form = self._form
        for start, end in doubtful_spans(_table(form), text):
            yield start, end, _normalized(text[start:end], form), form

    def normalize_lines(self, lines: bytes) -> tuple[bytes, Summary]:
        """Decodes only the doubtful spans."""
        if self._protected:
            return super().normalize_lines(lines)
        result, count, changed = normalized_lines(_table(self._form), _of_bytes(self._form), lines)
        return result, Summary(changed=changed, edits=+Counter({self.kind: count}))


def _normalized(span: str, form: str) -> str:
    result: str = unicodedata2.normalize(form, _ordered(span, form) if len(span) > _LONG_SPAN else span)
    return result


@cache
def _of_bytes(form: str) -> Callable[[bytes], bytes]:
    """The same few spans come again and again. Long ones are not kept."""

    def normalized(span: bytes) -> bytes:
        return _normalized(span.decode(), form).encode()

    kept = lru_cache(_MOST_CACHED)(normalized)
    return lambda span: kept(span) if len(span) < _LONG_SPAN else normalized(span)


def _ordered(span: str, form: str) -> str:
    """Decomposed, with its marks in order. unicodedata2 would take quadratic time to sort a long run of them."""
    decomposed = "".join(unicodedata2.normalize(form[:-1] + "D", character) for character in span)
    runs = groupby(decomposed, key=lambda character: unicodedata2.combining(character) > 0)
    return "".join(chain.from_iterable(sorted(run, key=unicodedata2.combining) for _, run in runs))


@cache
def _table(form: str) -> CharacterTable:
    def value(character: str) -> int:
        if form == "none":
            return 0
        flags: int = unicodedata2.combining(character)
        flags |= NEVER_IN_FORM * (unicodedata2.normalize(form, character) != character)
        if form.endswith("C"):
            firsts, seconds = _composing()
            decomposed = unicodedata2.normalize("NFD", character)
            flags |= COMPOSES_BACKWARDS * (decomposed[0] in seconds)
            flags |= COMPOSES_FORWARDS * (character in firsts or decomposed != character)
        return flags

    return CharacterTable(value)


@cache
def _composing() -> tuple[set[str], set[str]]:
    """The characters that come first in a canonical composition, and those that come second."""
    firsts, seconds = set(map(chr, _LEADING_JAMO)), set(map(chr, _LATER_JAMO))
    for character in filter(unicodedata2.decomposition, map(chr, chain(*COMPOSED_RANGES))):
        parts = unicodedata2.decomposition(character).split()
        if len(parts) == 2 and parts[0][0] != "<" and unicodedata2.normalize("NFC", character) == character:
            firsts.add(chr(int(parts[0], 16)))
            seconds.add(chr(int(parts[1], 16)))
    return firsts, seconds
