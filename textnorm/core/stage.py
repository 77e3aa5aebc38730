"""The contract that every stage keeps."""

import copy
from abc import ABC, abstractmethod
from collections import Counter
from collections.abc import Callable, Iterable, Mapping, Sequence
from operator import ne
from typing import TYPE_CHECKING, Any, Self

from textnorm.core.edits import Analysis, Candidates
from textnorm.core.errors import InputError, SettingError
from textnorm.core.summary import Summary
from textnorm.core.timing import TimedWord, retimed

if TYPE_CHECKING:
    import polars as pl


class Stage(ABC):
    """One step of normalization. A stage is immutable, and safe to share between threads."""

    gpus: float = 0  # how many it asks for on each Ray worker

    @property
    @abstractmethod
    def settings(self) -> dict[str, Any]:
        """Plain values that fit in TOML. Given to whatever built the stage, they build its like."""

    def __repr__(self) -> str:
        settings = ", ".join(f"{name}={value!r}" for name, value in self.settings.items())
        return f"{type(self).__name__}({settings})"


class TextStage(Stage):
    """Turns text into text by edits.

    A subclass gives `analyze` and `settings`; the rest follows from them, and may be made faster.
    """

    _legacy_encoding = ""  # what a file for this stage is likely to be in, if not in UTF-8

    @abstractmethod
    def analyze(self, text: str) -> Analysis:
        """The normalized text with its edits."""

    def __call__(self, text: str) -> str:
        """The normalized text."""
        return self.analyze(text).text

    def batch(self, texts: Iterable[str], *, threads: int = 1) -> list[str]:
        """Each text normalized, in order. The result does not depend on `threads`."""
        return self._normalize_all(checked_batch(texts, threads))[0]

    def candidates(self, text: str) -> list[Candidates]:
        """For each edit, the weighted readings that the stage allows for its span."""
        return [Candidates.of(edit) for edit in self.analyze(text).edits]

    def timed(self, words: Iterable[Sequence[Any] | Mapping[str, Any]], *, separator: str = " ") -> list[TimedWord]:
        """Normalizes `(word, start, end)` items as one text, and carries their times across the edits."""
        return retimed(self.analyze, words, separator)

    @property
    def _idempotent_as(self) -> object:
        """If it is sure to leave its own output alone: a key, which the stages that do the same work share."""
        return None

    @property
    def _parts(self) -> Sequence["TextStage"]:
        """The stages that do its work, in order."""
        return (self,)

    def _analyze_all(self, texts: Sequence[str]) -> list[Analysis]:
        """For a stage that is faster on many texts at once."""
        return [self.analyze(text) for text in texts]

    def _records(self, lines: Sequence[str]) -> list[tuple[Analysis, dict[str, Any]]]:
        """Each line's analysis, with any further keys for JSON."""
        return [(analysis, {}) for analysis in self._analyze_all(lines)]

    def _for_one_text(self) -> "TextStage | None":
        """If a line can bear on later ones: a copy that takes the lines of one file, in order."""
        return None

    def _normalize_all(self, texts: Sequence[str]) -> tuple[list[str], Counter[str]]:
        """The normalized texts, and their edits by class."""
        analyses = self._analyze_all(texts)
        return [each.text for each in analyses], Counter(edit.kind for each in analyses for edit in each.edits)

    def _normalize_lines(self, lines: bytes) -> tuple[bytes, Summary]:
        """Whole lines of UTF-8 in and out, each with the ending that it had, and a count of what changed."""
        split = lines.splitlines(keepends=True)
        bodies = [line.rstrip(b"\r\n") for line in split]
        sources = [body.decode() for body in bodies]
        texts, edits = self._normalize_all(sources)
        results = (text.encode() + line[len(body) :] for line, body, text in zip(split, bodies, texts, strict=True))
        return b"".join(results), Summary(changed=sum(map(ne, sources, texts)), edits=edits)


class FrameStage(Stage):
    """Works on columns of any type. Its result for a row must not depend on where batches are cut."""

    @property
    def key_columns(self) -> tuple[str, ...]:
        """Other columns that it reads, such as a group."""
        return ()

    @abstractmethod
    def transform(self, frame: "pl.LazyFrame", columns: Mapping[str, str]) -> "pl.LazyFrame":
        """`columns` maps each column to read to the one to write. The rows stay, and so does their order."""

    def inverse_transform(self, frame: "pl.LazyFrame", columns: Mapping[str, str]) -> "pl.LazyFrame":
        """Here `columns` maps each written column to the one to restore."""
        raise SettingError(f"{type(self).__name__} cannot be undone.")

    @property
    def _decimal_mark(self) -> str | None:
        """For a stage that reads numbers: their mark if they are text, or "" to find it out."""
        return None

    @property
    def _needs_all_rows(self) -> bool:
        return False

    def _beside(self, target: str) -> tuple[str, ...]:
        """The other columns that it writes with this one."""
        return ()

    def _in_order(self, columns: Mapping[str, str]) -> "Callable[[pl.DataFrame], pl.DataFrame] | None":
        """If a row depends on earlier ones: a new function for one run of batches. An error leaves it as it was."""
        return None


class FittedStage(FrameStage):
    """Needs statistics of the data. They are gathered from batches, anywhere, and merged in any order."""

    _statistics: "pl.DataFrame | None" = None

    @property
    def statistics(self) -> "pl.DataFrame | None":
        """None until the stage is fitted."""
        return None if self._statistics is None else self._statistics.clone()

    @abstractmethod
    def summarize(self, batch: "pl.DataFrame", columns: Sequence[str]) -> "pl.DataFrame":
        """The statistics of one batch."""

    @abstractmethod
    def merge(self, first: "pl.DataFrame", second: "pl.DataFrame") -> "pl.DataFrame":
        """The statistics of two batches together."""

    def with_statistics(self, statistics: "pl.DataFrame") -> Self:
        """A fitted copy."""
        fitted = copy.copy(self)
        object.__setattr__(fitted, "_statistics", statistics.clone())
        return fitted

    @property
    def _fit_columns(self) -> tuple[str, ...]:
        """Columns that it reads only in fitting."""
        return ()

    def _merged(self, parts: Iterable["pl.DataFrame"]) -> list["pl.DataFrame"]:
        """One table, or none. Parts of like size are merged first, which keeps both the work and the error small."""
        stack: list[pl.DataFrame] = []
        for count, part in enumerate(parts, 1):
            stack.append(part)
            while len(stack) > count.bit_count():
                stack[-2:] = [self.merge(*stack[-2:])]
        while len(stack) > 1:
            stack[-2:] = [self.merge(*stack[-2:])]
        return stack

    def _fitted_on(self, parts: Iterable["pl.DataFrame"], *, keep: bool = False) -> Self:
        """With `keep`, what it was fitted on before still counts."""
        earlier = [self._statistics] if keep and self._statistics is not None else []
        for statistics in self._merged([*earlier, *self._merged(parts)]):
            return self.with_statistics(statistics)
        raise InputError(f"there are no rows to fit {type(self).__name__} on. Check the input.")


def checked_text(text: object) -> str:
    if not isinstance(text, str):
        raise TypeError(f"expected a str to normalize, but got {type(text).__name__}")
    return text


def checked_batch(texts: Iterable[str], threads: int) -> list[str]:
    if isinstance(texts, str | bytes):
        raise TypeError("batch takes a list of texts; for one text, call the stage itself")
    if threads < 1:
        raise SettingError(f"threads must be 1 or more, not {threads}")
    return list(texts)
