"""Prepares a text to be read aloud on its way to the scoring form, so that reading it changes no value."""

import re
from collections import Counter
from collections.abc import Iterator, Mapping
from functools import lru_cache
from typing import Any

from textnorm.core.stage import TextStage
from textnorm.core.summary import Summary
from textnorm.tasks.text._neighbours import doubtful_lines
from textnorm.tasks.text.step import Replacement, StepOptions, TextRewriter

_REACH = 64  # characters on each side: more than any telephone number or date
_GAPS = " \u00a0\u202f"
_NO_DIGITS = bytes(set(range(256)) - set(b"0123456789"))
_DIGITS = re.compile("[0-9][0-9]*")  # re skips to a first character faster than to a repeat
_LINE = re.compile("[^\r\n]+")
_NEXT_NUMBER = re.compile(f"[{_GAPS}][0-9]")
_NEXT_SUM = re.compile(f"[{_GAPS}][$€£][0-9]")
_NEXT_WORD = re.compile(rf"[{_GAPS}](\w+)")
_SHOUTED = re.compile(r"[^\W\d]{4}")
_LONGEST_WORD, _MOST_CACHED = 32, 20_000
_FIRST_WORD = re.compile(r"\w*")


def _is_shouted(line: str) -> bool:
    return line.isupper() and bool(_SHOUTED.search(line))


def _has_digit(text: str) -> bool:
    """Several times faster than a regular expression, and most lines have none."""
    return bool(text.encode(errors="replace").translate(None, _NO_DIGITS))


class BeforeReading(TextRewriter):
    """Puts a comma between two numbers, or 20 5 would come back as 25. Those that `reader` reads as one get none.

    A line in capitals is put in lower case, since the spoken task tells units apart by their case. The setting
    `apart` lists the words that can stand inside the name of a number, as in 100 and 5.
    """

    kind = "spacing"

    def __init__(self, settings: Mapping[str, Any], options: StepOptions, reader: TextStage) -> None:
        super().__init__(settings, options)
        self._reader = reader
        self._values = {
            word.lower(): int(value) for word, value in (reader.number_words or {}).items() if value.isdigit()
        }
        words = "|".join(map(re.escape, settings["apart"])) or "(?!)"
        self._joined = re.compile(f"(?<=00) (?:{words}) [0-9]| (?:{words}) [2-9]0(?![0-9])|(?<=0) (?:{words}) [1-9]")
        self._apart = {words.split()[0] for words in settings["apart"]}
        self._before = lru_cache(_MOST_CACHED)(lambda token: self._ends_in_number(token.decode(errors="ignore")))
        self._after = lru_cache(_MOST_CACHED)(self._may_go_on)

    def __reduce__(self) -> tuple[type["BeforeReading"], tuple[Any, ...]]:
        return BeforeReading, (self._settings, StepOptions(self._options, self._protected), self._reader)

    def normalize_lines(self, lines: bytes) -> tuple[bytes, Summary]:
        """Decodes only the lines that may change, which are few."""
        pieces = list[bytes]()
        copied = count = changed = 0
        for start, end in doubtful_lines(lines, self._before, self._after, lambda line: _is_shouted(line.decode())):
            text, edits, _ = super()._rewritten(lines[start:end].decode())
            if edits:
                pieces += lines[copied:start], text.encode()
                copied, count, changed = end, count + edits, changed + 1
        result = b"".join([*pieces, lines[copied:]]) if count else lines
        return result, Summary(changed=changed, edits=+Counter({self.kind: count}))

    def _ends_in_number(self, text: str) -> bool:
        return text[1 - _LONGEST_WORD :].rpartition(" ")[2].rpartition("-")[2].lower() in self._values

    def _is_count(self, word: str) -> bool:
        return self._values.get(word.lower(), 100) < 100

    def _may_go_on(self, token: bytes) -> bool:
        """Whether what follows a number is one that `_gaps` looks at more closely."""
        text = token.decode(errors="ignore")
        word = _FIRST_WORD.findall(text)[0]
        return text.startswith(tuple("0123456789$€£")) or text in self._apart or self._is_count(word)

    def _rewritten(self, text: str) -> tuple[str, int, int]:
        return super()._rewritten(text) if _has_digit(text) else (text, 0, 0)

    def _replacements(self, text: str) -> Iterator[Replacement]:
        for found in _LINE.finditer(text):
            line, offset = found[0], found.start()
            if not _has_digit(line):
                continue
            changes = {}
            if _is_shouted(line):
                changes = {at: (each.lower(), "capitals") for at, each in enumerate(line) if each.isupper()}
            changes |= dict.fromkeys(self._gaps(line), (", ", "neighbours"))
            for at in sorted(changes):
                yield offset + at, offset + at + 1, *changes[at]

    def _gaps(self, line: str) -> Iterator[int]:
        for number in _DIGITS.finditer(line):
            start, end = number.span()
            if (
                start
                and line[start - 1] in _GAPS
                and self._ends_in_number(line[max(start - _LONGEST_WORD, 0) : start - 1])
            ):
                yield start - 1
            word = _NEXT_WORD.match(line, end)
            is_counted = word and self._is_count(word[1])
            is_close = is_counted or _NEXT_NUMBER.match(line, end) or self._joined.match(line, end)
            if _NEXT_SUM.match(line, end) or (is_close and not self._is_read_across(line, end)):
                yield end

    def _is_read_across(self, line: str, gap: int) -> bool:
        start = max(gap - _REACH, 0)
        edits = self._reader.analyze(line[start : gap + _REACH]).edits
        return any(edit.start < gap - start < edit.end for edit in edits)
