"""The contract that every stage keeps."""

from abc import ABC, abstractmethod
from collections.abc import Iterable
from typing import Any

from textnorm.edits import Analysis
from textnorm.errors import SettingError


class TextStage(ABC):
    """Turns text into text by edits. A stage is immutable, and safe to share between threads.

    A subclass gives `analyze` and `settings`; the rest follows from them, and may be made faster.
    """

    _legacy_encoding = "cp1252"  # what a file for this stage is likely to be in, if not in UTF-8

    @property
    @abstractmethod
    def settings(self) -> dict[str, Any]:
        """Plain values that describe the stage. For a stage from `load`, `load(**settings)` gives its like."""

    @abstractmethod
    def analyze(self, text: str) -> Analysis:
        """The normalized text with its edits."""

    def __call__(self, text: str) -> str:
        """The normalized text."""
        return self.analyze(text).text

    def batch(self, texts: Iterable[str], *, threads: int = 1) -> list[str]:
        """Each text normalized, in order. The result does not depend on `threads`."""
        return [self(text) for text in checked_batch(texts, threads)]

    def _normalize_lines(self, lines: bytes) -> bytes:
        """Whole lines of UTF-8 in and out, each with the ending that it had."""
        split = lines.splitlines(keepends=True)
        bodies = [line.rstrip(b"\r\n") for line in split]
        results = self.batch(body.decode() for body in bodies)
        return b"".join(
            result.encode() + line[len(body) :] for line, body, result in zip(split, bodies, results, strict=True)
        )

    def __repr__(self) -> str:
        settings = ", ".join(f"{name}={value!r}" for name, value in self.settings.items())
        return f"{type(self).__name__}({settings})"


def checked_batch(texts: Iterable[str], threads: int) -> list[str]:
    if isinstance(texts, str | bytes):
        raise TypeError("batch takes a list of texts; for one text, call the stage itself")
    if threads < 1:
        raise SettingError(f"threads must be 1 or more, not {threads}")
    return list(texts)
