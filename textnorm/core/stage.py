"""The stage protocol. Callers use only these classes, and never ask for a stage's concrete type."""

import copy
import hashlib
import inspect
import re
from abc import ABC, abstractmethod
from collections import Counter
from collections.abc import AsyncIterable, AsyncIterator, Callable, Collection, Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from operator import ne
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple, Self

from textnorm.core.edits import Analysis, Candidates
from textnorm.core.errors import InputError, SettingError
from textnorm.core.summary import Summary
from textnorm.core.timing import TimedWord, retimed

if TYPE_CHECKING:
    import polars as pl

LINE = re.compile(r"[^\r\n]+")


class Stage(ABC):
    """One step of normalization. A stage is immutable, and safe to share between threads."""

    gpus: float = 0  # how many it asks for on each Ray worker

    @property
    @abstractmethod
    def settings(self) -> dict[str, Any]:
        """Plain values that fit in TOML. Given to whatever built the stage, they build its like."""

    def fingerprint(self) -> str:
        """Returns a hash of the code behind the stage. When it changes, a resumed run does its files again."""
        return source_hash(type(self))

    def __repr__(self) -> str:
        settings = ", ".join(f"{name}={value!r}" for name, value in self.settings.items())
        return f"{type(self).__name__}({settings})"


class TextStage(Stage):
    """Turns text into text by edits.

    A subclass gives `analyze` and `settings`; the rest follows from them, and may be made faster.
    """

    legacy_encoding: str = ""  # the encoding to suggest when a file is not UTF-8
    # Set if running the stage twice gives the same text as once. A chain skips a repeat of the same key.
    idempotent_key: object = None
    markup: str = ""  # the format, if it takes whole documents and not lines
    number_words: Mapping[str, str] | None = None  # what its words for numbers stand for, if it knows

    @abstractmethod
    def analyze(self, text: str) -> Analysis:
        """The normalized text with its edits."""

    def __call__(self, text: str) -> str:
        """The normalized text."""
        return self.analyze(text).text

    def batch(self, texts: Iterable[str], *, threads: int = 1) -> list[str]:
        """Each text normalized, in order. The result does not depend on `threads`."""
        return self.normalize_batch(checked_batch(texts, threads))[0]

    def candidates(self, text: str) -> list[Candidates]:
        """For each edit, the weighted readings that the stage allows for its span."""
        return [Candidates.of(edit) for edit in self.analyze(text).edits]

    def timed(self, words: Iterable[Any], *, separator: str = " ") -> list[TimedWord]:
        """Normalizes the timed words of a recognizer as one text, and carries their times across the edits."""
        return retimed(self.analyze, words, separator)

    def stream(self) -> "TextStream":
        """Returns a new stream for one document. Override it if a line can depend on earlier lines."""
        return TextStream(self)

    def sentences(self, chunks: Iterable[str]) -> Iterator[str]:
        """Takes the pieces of one text, and yields each normalized sentence as soon as it is complete."""
        from textnorm.core.sentences import SentenceSplitter  # compiling its patterns would slow every start

        stream, splitter = self.stream(), SentenceSplitter(self.is_full_stop)
        for chunk in [chunks] if isinstance(chunks, str) else chunks:
            yield from splitter.feed(stream.feed(chunk))
        yield from splitter.feed(stream.flush(), is_last=True)

    async def asentences(self, chunks: AsyncIterable[str]) -> AsyncIterator[str]:
        """Does what `sentences` does, for pieces that are awaited."""
        from textnorm.core.sentences import SentenceSplitter

        stream, splitter = self.stream(), SentenceSplitter(self.is_full_stop)
        async for chunk in chunks:
            for sentence in splitter.feed(stream.feed(chunk)):
                yield sentence
        for sentence in splitter.feed(stream.flush(), is_last=True):
            yield sentence

    def is_full_stop(self, text: str, dot: int) -> bool:
        """Returns whether the dot at an offset ends a sentence, and so is no part of an abbreviation or an ordinal."""
        from textnorm.core.sentences import may_be_full_stop

        return may_be_full_stop(text, dot)

    def analyze_batch(self, texts: Sequence[str]) -> list[Analysis]:
        return [self.analyze(text) for text in texts]

    def records(self, texts: Sequence[str]) -> list[dict[str, Any]]:
        """Returns what `--json` writes for each text: its analysis, and any keys that the stage adds."""
        return [analysis.to_dict() for analysis in self.analyze_batch(texts)]

    def normalize_batch(self, texts: Sequence[str]) -> tuple[list[str], Counter[str]]:
        """Returns the normalized texts, and the count of their edits by class."""
        analyses = self.analyze_batch(texts)
        return [each.text for each in analyses], Counter(edit.kind for each in analyses for edit in each.edits)

    def normalize_lines(self, lines: bytes) -> tuple[bytes, Summary]:
        """Takes whole lines of UTF-8. Returns them normalized, with their endings, and counts of what changed."""
        split = lines.splitlines(keepends=True)
        bodies = [line.rstrip(b"\r\n") for line in split]
        sources = [body.decode() for body in bodies]
        texts, edits = self.normalize_batch(sources)
        results = (text.encode() + line[len(body) :] for line, body, text in zip(split, bodies, texts, strict=True))
        return b"".join(results), Summary(changed=sum(map(ne, sources, texts)), edits=edits)

    def normalize_column(self, texts: "pl.Series") -> "tuple[pl.Series, Counter[str]]":
        """Takes a String series. Returns it normalized, with its nulls, and the count of its edits by class."""
        from textnorm.core.columns import with_nulls

        results, edits = self.normalize_batch(texts.drop_nulls().to_list())
        return with_nulls(results, texts, texts.dtype), edits

    def edits_column(self, texts: "pl.Series") -> "pl.Series":
        """Takes a String series. Returns each row's edits as a list of structs, or null for a null."""
        from textnorm.core.columns import EDITS, with_nulls

        analyses = self.analyze_batch(texts.drop_nulls().to_list())
        return with_nulls([[edit._asdict() for edit in each.edits] for each in analyses], texts, EDITS)


class TextStream:
    """One document on its way through a stage.

    If it is `ordered`, `stage` is a copy that remembers earlier lines, and so needs them in order on one thread.
    """

    by_lines = True  # whether it gives whole lines only

    def __init__(self, stage: TextStage, *, ordered: bool = False) -> None:
        self.stage, self.ordered = stage, ordered
        self._held: list[str] = []

    def feed(self, text: str) -> str:
        """Takes the next piece of the document. Returns the normalized text that can no longer change."""
        if (cut := self._cut(checked_text(text))) < 0:
            self._held.append(text)
            return ""
        self._held.append(text[:cut])
        done = self.flush()
        self._held.append(text[cut:])
        return done

    def _cut(self, text: str) -> int:
        """Returns the last place in a new piece where the document may be cut, or -1."""
        return max(map(text.rfind, "\r\n")) + 1 or -1

    def flush(self) -> str:
        """Returns the rest of the document, normalized."""
        text, self._held = "".join(self._held), []
        return LINE.sub(lambda line: self.stage(line[0]), text)


class Match(NamedTuple):
    """An entry, by its preferred name. `score` is 1 if the mention is one of its names, and otherwise under 1."""

    id: str
    name: str
    score: float


class LinkingStage(TextStage):
    """Also ranks the entries of a vocabulary for a mention."""

    takes_mentions: bool = True  # whether each line is one mention, and not running text
    ids: Collection[str] = ()  # of all its entries

    @abstractmethod
    def link(
        self, mentions: Iterable[str], *, context: str | Iterable[str | None] | None = None, top_k: int | None = None
    ) -> list[tuple[Match, ...]]:
        """Returns each mention's entries, the best first. `context` is their source text, or one for each."""


class ConfiguredStage(TextStage):
    """Keeps the settings that it was built from."""

    def __init__(self, settings: Mapping[str, Any]) -> None:
        self._settings = dict(settings)

    @property
    def settings(self) -> dict[str, Any]:
        return copy.deepcopy(self._settings)


class FrameStage(Stage):
    """Works on columns of any type. Its result for a row must not depend on where batches are cut."""

    # Set if it reads numbers, so that columns of text are parsed first: "." or ",", or "" to detect the mark.
    decimal_mark: str | None = None
    needs_all_rows: bool = False  # whether it must get all the rows of a file as one batch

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

    def continuing(self, history: "pl.LazyFrame") -> Self:
        """Returns the stage whose inverse takes the rows after `history`. Only one over time needs its own."""
        return self

    def extra_columns(self, target: str) -> tuple[str, ...]:
        """Returns the names of the other columns that it writes beside `target`."""
        return ()

    def stream(self, columns: Mapping[str, str]) -> "Callable[[pl.DataFrame], pl.DataFrame] | None":
        """Returns a function to call on each batch in order, or None if rows are independent.

        The function remembers earlier batches. If a call fails, its state does not change.
        """
        return None


class FittedStage(FrameStage):
    """Needs statistics of the data. They are gathered from batches, anywhere, and merged in any order."""

    fit_columns: tuple[str, ...] = ()  # other columns that it reads only in fitting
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

    def merge_all(self, parts: Iterable["pl.DataFrame"]) -> list["pl.DataFrame"]:
        """Returns a list of one table, or of none. Parts of like size merge first, which keeps the error small."""
        stack: list[pl.DataFrame] = []
        for count, part in enumerate(parts, 1):
            stack.append(part)
            while len(stack) > count.bit_count():
                stack[-2:] = [self.merge(*stack[-2:])]
        while len(stack) > 1:
            stack[-2:] = [self.merge(*stack[-2:])]
        return stack

    def fit_summaries(self, parts: Iterable["pl.DataFrame"], *, keep: bool = False) -> Self:
        """Returns a copy fitted on results of `summarize`. With `keep`, its earlier statistics still count."""
        earlier = [self._statistics] if keep and self._statistics is not None else []
        for statistics in self.merge_all([*earlier, *self.merge_all(parts)]):
            return self.with_statistics(statistics)
        raise InputError(f"there are no rows to fit {type(self).__name__} on. Check the input.")


def source_hash(code: Any) -> str:
    """Returns a hash of the file that defines a class or a function, or "" if there is none."""
    with suppress(TypeError, OSError):
        return hashlib.sha256(Path(inspect.getfile(code)).read_bytes()).hexdigest()
    return ""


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
