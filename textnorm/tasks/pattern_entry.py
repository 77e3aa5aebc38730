"""Checks one lexicon entry that is a regular expression, and finds its matches."""

import re
from typing import Any

import regex

from textnorm.core.errors import InputError, SettingError, TextnormError
from textnorm.core.words import UNSPACED, WORD_CHARACTER
from textnorm.io.lexicon import PatternEntry

JOINING = regex.compile(rf"(?!{UNSPACED}){WORD_CHARACTER}")
_EDGE = rf"(?:(?<!{JOINING.pattern})|(?!{JOINING.pattern}))"
_ESCAPE = re.compile(r"(\\(?:[0-9]{1,2}|g<\w+>|.?)|\$[1-9]|\$\{\w+\})")
_FLAGS = {"IGNORECASE": "i", "MULTILINE": "m", "DOTALL": "s", "VERBOSE": "x", "ASCII": "a"}
_MORE_FLAGS = {"V1": "V1", "FULLCASE": "f", "WORD": "w", "POSIX": "p", "REVERSE": "r"}


def source_of(compiled: Any) -> str:
    """Returns a pattern of `re` or `regex` as text, with its flags written in, so that it fits in TOML."""
    if not isinstance(compiled, re.Pattern | regex.Pattern) or not isinstance(compiled.pattern, str):
        raise SettingError(f"the lexicon entry {compiled!r} is neither text nor a compiled pattern for text.")
    module, letters = (re, _FLAGS) if isinstance(compiled, re.Pattern) else (regex, _FLAGS | _MORE_FLAGS)
    flags = "".join(letter for name, letter in letters.items() if compiled.flags & getattr(module, name))
    return f"(?{flags}){compiled.pattern}" if flags else compiled.pattern


class Pattern:
    """Like a plain entry, a match never starts or ends inside a word."""

    def __init__(self, entry: PatternEntry) -> None:
        self.entry = entry
        try:
            bare = regex.compile(entry.pattern)
            closing = "\n)" if bare.flags & regex.VERBOSE else ")"  # it may end in a comment
            self._whole = regex.compile(f"{_EDGE}(?:{entry.pattern}{closing}{_EDGE}")
        except (regex.error, ValueError, KeyError, OverflowError, RecursionError) as error:
            raise self.error(
                f"is no regular expression: {error}. Put a backslash before a sign that means itself"
            ) from None
        if bare.flags & regex.REVERSE:
            raise self.error("searches backwards. Remove the flag r")
        if self.search("", 0, 1, bare):
            raise self.error("can match no text at all. Make it need a character, as with + in place of *")
        if {"\n", "\r"} & set(entry.replacement):
            raise self.error("has a line break in its replacement. Keep an entry to one line")
        self.bare = bare
        pieces = enumerate(_ESCAPE.split(entry.replacement))
        self._parts = [self._escaped(piece) if index % 2 else piece for index, piece in pieces if piece]
        self.keeps = self._parts in ([], [0])

    def _escaped(self, escape: str) -> str | int:
        """Returns the number of the group that it names, or else its text."""
        if escape in ("\\\\", "\\$"):
            return escape[1]
        name = escape[3:-1] if escape.startswith("\\g<") else escape[1:].strip("{}")
        groups = {str(number): number for number in range(self.bare.groups + 1)} | dict(self.bare.groupindex)
        if escape[0] == "$":
            if name in groups:
                raise self.error(
                    rf"has {escape} in its replacement. Write \g<{name}> for the group, or \$ for the sign"
                )
            return escape
        if not name.isdecimal() and not escape.startswith("\\g<"):
            raise self.error(
                rf"has {escape} in its replacement. Write \1 or \g<name> for a group, or \\ for a backslash"
            )
        if name not in groups:
            raise self.error(
                f"has no group {name}, which its replacement names. Put that part in round brackets, "
                f"or name one of these groups: {', '.join(groups)}"
            )
        return groups[name]

    def search(
        self, line: str, start: int, seconds: float, compiled: "regex.Pattern[str] | None" = None
    ) -> "regex.Match[str] | None":
        try:
            # The limit counts the time of the whole process, so waiting for the GIL would use it up.
            return (compiled or self._whole).search(line, start, concurrent=False, timeout=max(seconds, 0))
        except (TimeoutError, MemoryError):
            raise self.error(
                f"takes too long on the line that starts {line[:40]!r}. "
                "Rewrite it so that it can match a text in one way only, with no repeat inside a repeat as in (a+)+"
            ) from None

    def expand(self, match: "regex.Match[str]") -> str:
        return "".join(part if isinstance(part, str) else match[part] or "" for part in self._parts)

    def error(self, problem: str) -> TextnormError:
        if self.entry.place:
            return InputError(f"{self.entry.place}: the pattern '{self.entry.pattern}' {problem}.")
        return SettingError(f"the lexicon's pattern '{self.entry.pattern}' {problem}.")
