"""Finds a vocabulary's names in running text."""

from collections.abc import Iterator
from functools import lru_cache

import polars as pl
import regex
import unicodedata2

from textnorm.tasks.learned.stage import PROTECTED
from textnorm.tasks.text import casing
from textnorm.tasks.text.step import Replacement
from textnorm.terms.abbreviations import definitions
from textnorm.terms.vocabulary import Vocabulary

_UNSPACED = r"\p{Han}\p{Hiragana}\p{Katakana}\p{Thai}\p{Lao}\p{Khmer}"
# Hyphens and spaces only separate words. Any other sign has to be in the name too.
_TOKEN = regex.compile(rf"[{_UNSPACED}]\p{{M}}*|[^\W{_UNSPACED}]+[+#]*|[^\s\p{{Pd}}]|[\r\n\t]|(?<=\s)\p{{Pd}}")
_ACCENTS = regex.compile(r"[\u0300-\u036f]")
_SHORT = 5  # a name in capitals up to this length matches only in capitals: ALL, AT, WAS


@lru_cache(100_000)
def _folded(token: str) -> str:
    return str(_ACCENTS.sub("", unicodedata2.normalize("NFKD", token)).casefold().replace("’", "'"))


class Finder:
    def __init__(self, vocabulary: Vocabulary) -> None:
        self._preferred: list[str] = vocabulary.preferred.to_list()
        self._names: dict[str, int] = {}
        self._longest: dict[str, int] = {}
        names = vocabulary.names.with_columns(preferred=pl.col("entry").is_first_distinct())
        ordered = names.sort("preferred", "uses", descending=True, maintain_order=True)
        for name, entry in ordered.select("name", "entry").iter_rows():
            if tokens := list(map(_folded, _TOKEN.findall(name))):
                is_short = len(name) <= _SHORT and (name.isupper() or name[1:] != name[1:].lower())
                self._names.setdefault("\0" + name if is_short else " ".join(tokens), entry)
                self._longest[tokens[0]] = max(self._longest.get(tokens[0], 0), len(tokens))

    def _entry(self, written: str, key: str) -> int | None:
        return self._names.get("\0" + written, self._names.get(key))

    def replacements(self, text: str) -> Iterator[Replacement]:
        """The longest match first. A short form that the text defines means what its long form means, or nothing."""
        tokens = list(_TOKEN.finditer(text))
        keys = [_folded(token[0]) for token in tokens]
        kept = bytearray(len(text))
        for start, end in (each.span() for each in PROTECTED.finditer(text) if not each[0][0].isdigit()):
            kept[start:end] = b"\1" * (end - start)
        local: dict[str, int | None] = {}
        for each in definitions(text):
            local[each.short] = self._entry(each.long, " ".join(map(_folded, _TOKEN.findall(each.long))))
            kept[each.end : each.after] = b"\1" * (each.after - each.end)
        reach, first = max((len(_TOKEN.findall(short)) for short in local), default=0), 0
        while first < len(tokens):
            start, size = tokens[first].start(), 1
            for size in range(min(max(self._longest.get(keys[first], 0), reach), len(tokens) - first), 0, -1):
                written = text[start : (end := tokens[first + size - 1].end())]
                entry = (
                    local[written] if written in local else self._entry(written, " ".join(keys[first : first + size]))
                )
                if entry is not None and not any(kept[start:end]):
                    new = self._preferred[entry]
                    if new.casefold() != written.casefold():
                        yield (
                            start,
                            end,
                            _cased(new, written, text, start),
                            "defined" if written in local else "synonym",
                        )
                    break
            first += size


def _cased(new: str, written: str, text: str, start: int) -> str:
    """A capital that starts a sentence stays."""
    starts_sentence = text[max(start - 3, 0) : start].rstrip(" ")[-1:] in ("", ".", "!", "?", "\n")
    return casing.titled(new) if written[0].isupper() and starts_sentence and new.split()[0].islower() else new
