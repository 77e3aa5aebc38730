"""Folds case, and for scoring also punctuation, spacing and digits. Combining marks always stay."""

from collections import Counter
from collections.abc import Iterator
from functools import lru_cache

import unicodedata2

from textnorm.core.summary import Summary
from textnorm.tasks.text._characters import CharacterTable
from textnorm.tasks.text._folding import FLAGS, fold
from textnorm.tasks.text.step import Replacement, TextRewriter

_SAID = "%‰&@"  # punctuation to Unicode, but each stands for a word
# Each separator that stays in some place, and what it is written as there
_KEPT = {
    "between digits": {".": ".", ",": ",", ":": ":", "/": "/", "\u066b": ".", "\u066c": ","},
    "between letters": dict.fromkeys("'’‘ʼ`´", "'"),
    "before digit": dict.fromkeys("-\u2212", "-"),
}
_SARA_AM = "\u0e33\u0eb3"  # letters of their own, though Unicode can decompose them


def _written(new: str) -> int:
    return ord(new) if len(new) == 1 else FLAGS["several"]


@lru_cache(maxsize=4096)
def _for_scoring(character: str) -> str:
    category = unicodedata2.category(character)
    if category == "Nd":
        return str(unicodedata2.decimal(character))
    if category == "Cf":
        return ""
    plain = unicodedata2.normalize("NFKC", character) if category[0] == "L" and character not in _SARA_AM else character
    plain = plain.casefold()
    is_word = all(unicodedata2.category(each)[0] in "LM" and each not in _KEPT["between letters"] for each in plain)
    return plain if is_word else character.casefold().replace("\u066a", "%")


def _scoring_value(character: str) -> int:
    if character in "\r\n":
        return ord(character) | FLAGS["line end"]
    for place, kept in _KEPT.items():
        if character in kept:
            return ord(kept[character]) | FLAGS["separator"] | FLAGS[place]
    category, new = str(unicodedata2.category(character)), _for_scoring(character)
    if (category[0] in "PZ" or category == "Cc" or character == "|") and new not in _SAID:
        return FLAGS["separator"]
    return _written(new) | FLAGS["digit"] * (category == "Nd") | FLAGS["letter"] * (category[0] in "LM")


class CaseMapping(TextRewriter):
    kind = "case"
    _table = CharacterTable(
        lambda character: _written(character.casefold()) | FLAGS["line end"] * (character in "\r\n")
    )
    _expand = staticmethod(str.casefold)

    def _replacements(self, text: str) -> Iterator[Replacement]:
        edits: list[tuple[int, int, str]] = []
        fold(self._table, self._expand, text.encode("utf-8", "surrogatepass"), edits)
        return ((start, end, new, "character" if new.strip() else "separator") for start, end, new in edits)

    def _rewritten(self, text: str) -> tuple[str, int, int]:
        if self._protected:
            return super()._rewritten(text)
        folded, count, changed = fold(self._table, self._expand, text.encode("utf-8", "surrogatepass"), None)
        return folded.decode("utf-8", "surrogatepass") if count else text, count, changed

    def normalize_lines(self, lines: bytes) -> tuple[bytes, Summary]:
        if self._protected:
            return super().normalize_lines(lines)
        folded, count, changed = fold(self._table, self._expand, lines, None)
        return folded, Summary(changed=changed, edits=+Counter({self.kind: count}))


class Folding(CaseMapping):
    kind = "folding"
    _table = CharacterTable(_scoring_value)
    _expand = staticmethod(_for_scoring)
