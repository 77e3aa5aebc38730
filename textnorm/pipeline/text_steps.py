"""Small text stages, so that a pipeline needs no Python code for them."""

from abc import abstractmethod
from collections.abc import Iterable
from dataclasses import KW_ONLY, asdict, dataclass
from typing import Any

import regex

from textnorm.core.edits import Analysis
from textnorm.core.errors import SettingError, unknown
from textnorm.core.stage import TextStage, checked_text

_CASES = {"lower": str.lower, "upper": str.upper, "fold": str.casefold}
_WORD = regex.compile(r"\S+")
_Change = tuple[int, int, str]


def compiled(pattern: str) -> Any:
    try:
        return regex.compile(pattern)
    except (regex.error, TypeError) as error:
        raise SettingError(
            f"the pattern {pattern!r} is no regular expression: {error}. In TOML, write it in single quotes."
        ) from None


@dataclass(frozen=True, repr=False)
class _SimpleStage(TextStage):
    """Its edits have the name of its class, in lower case."""

    @property
    def settings(self) -> dict[str, Any]:
        return {name: value for name, value in asdict(self).items() if value is not None}

    @abstractmethod
    def _changes(self, text: str) -> Iterable[_Change]: ...

    def analyze(self, text: str) -> Analysis:
        kind, changes = type(self).__name__.lower(), self._changes(checked_text(text))
        return Analysis.from_replacements(text, [(a, b, new, kind, kind) for a, b, new in changes if new != text[a:b]])


@dataclass(frozen=True, repr=False)
class Replace(_SimpleStage):
    r"""Replaces each match of a regular expression. In `replacement`, \1 and \g<name> stand for its groups."""

    pattern: str
    replacement: str

    def __post_init__(self) -> None:
        # An empty alternative always matches, so a group that the pattern lacks is noticed now.
        try:
            regex.compile("|" + compiled(self.pattern).pattern).match("").expand(self.replacement)
        except (regex.error, IndexError, TypeError) as error:
            raise SettingError(
                rf"the replacement {self.replacement!r} does not fit the pattern: {error}. Write a backslash as \\."
            ) from None
        object.__setattr__(self, "_compiled", compiled(self.pattern))

    def _changes(self, text: str) -> Iterable[_Change]:
        matches = vars(self)["_compiled"].finditer(text)
        return ((found.start(), found.end(), found.expand(self.replacement)) for found in matches)


@dataclass(frozen=True, repr=False)
class Case(_SimpleStage):
    """Puts each word into "lower" or "upper" case, or with "fold" into the form for comparing without case."""

    to: str = "lower"

    def __post_init__(self) -> None:
        if self.to not in _CASES:
            raise unknown("case", self.to, _CASES)

    def _changes(self, text: str) -> Iterable[_Change]:
        convert = _CASES[self.to]
        words = _WORD.finditer(text) if convert(text) != text else ()
        return ((word.start(), word.end(), convert(word[0])) for word in words)


@dataclass(frozen=True, repr=False)
class Trim(_SimpleStage):
    """Removes white space, or the given `characters`, from both ends."""

    _: KW_ONLY
    characters: str | None = None

    def __post_init__(self) -> None:
        if not isinstance(self.characters, str | None):
            raise SettingError(f"'characters' is {self.characters!r}. Write them as one text.")

    def _changes(self, text: str) -> Iterable[_Change]:
        start = len(text) - len(text.lstrip(self.characters))
        return [(0, start, ""), (max(start, len(text.rstrip(self.characters))), len(text), "")]
