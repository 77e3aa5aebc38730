"""A compiled grammar as a stage."""

from collections import Counter
from collections.abc import Callable, Iterable, Mapping
from functools import cache
from itertools import compress
from typing import TYPE_CHECKING, Any

from textnorm import catalog
from textnorm.core.edits import Analysis, Candidates, Reading
from textnorm.core.errors import unknown
from textnorm.core.stage import ConfiguredStage, TextStage, TextStream, checked_batch, checked_text
from textnorm.core.summary import Summary
from textnorm.fst._decoder import Decoder
from textnorm.fst._search import MODE_APPLY, MODE_KEEP, MODE_OFF
from textnorm.fst._stream import Incremental
from textnorm.fst.lexicon import compile_lexicon
from textnorm.fst.table import CompiledGrammar, damaged, load_table

if TYPE_CHECKING:
    import polars as pl

_TEXTS_PER_CALL = 2048


class GrammarStage(ConfiguredStage):
    def __init__(self, table: CompiledGrammar, settings: Mapping[str, Any]) -> None:
        super().__init__(settings)
        self._table = table
        self.legacy_encoding, self.number_words = table.legacy_encoding, table.number_words
        self._names = [(rule.kind, rule.name) for rule in table.rules] + [("lexicon", "entry")]
        self._decoder = Decoder(table.machines, _modes(table, settings), compile_lexicon(settings.get("lexicon", {})))

    def fingerprint(self) -> str:
        return super().fingerprint() + self._table.source_hash

    def __call__(self, text: str) -> str:
        return self._rewrite_all([text])[0]

    def analyze(self, text: str) -> Analysis:
        try:
            found = self._decoder.replacements(text)
        except UnicodeDecodeError:
            raise damaged(self._table.path, "it writes broken characters") from None
        names = self._names
        return Analysis.from_replacements(text, [(start, end, new, *names[rule]) for start, end, new, rule in found])

    def candidates(self, text: str) -> list[Candidates]:
        def readings(found: list[tuple[int, int, str]]) -> Iterable[Reading]:
            lowest = min((cost for cost, _, _ in found), default=0)
            return (Reading(new, cost - lowest, *self._names[rule]) for cost, rule, new in found)

        edits = self.analyze(text).edits
        return list(map(Candidates.of, edits, map(readings, self._decoder.readings(text))))

    def batch(self, texts: Iterable[str], *, threads: int = 1) -> list[str]:
        listed = checked_batch(texts, threads)
        chunks = [listed[start : start + _TEXTS_PER_CALL] for start in range(0, len(listed), _TEXTS_PER_CALL)]
        if threads == 1 or len(chunks) < 2:
            return [text for chunk in chunks for text in self._rewrite_all(chunk)]
        from concurrent.futures import ThreadPoolExecutor

        with ThreadPoolExecutor(threads) as pool:
            return [text for chunk in pool.map(self._rewrite_all, chunks) for text in chunk]

    def stream(self) -> TextStream:
        return _WordStream(self, Incremental(self._decoder))

    def is_full_stop(self, text: str, dot: int) -> bool:
        """The language's spoken grammar knows its abbreviations and ordinals, and takes their dots into its edits."""
        reader = _reader(self._settings.get("lang"))
        if reader is None:
            return super().is_full_stop(text, dot)
        return not any(edit.start <= dot < edit.end for edit in reader.analyze(text).edits)

    def normalize_lines(self, lines: bytes) -> tuple[bytes, Summary]:
        result, changed, by_rule = self._decoder.rewrite_utf8(lines)
        return result, Summary(changed=changed, edits=self._by_class(by_rule))

    def normalize_column(self, texts: "pl.Series") -> "tuple[pl.Series, Counter[str]]":
        from textnorm.fst.arrow import normalize_series

        series, counts = normalize_series(self._decoder, texts)
        return series, self._by_class(pair for each in counts for pair in compress(enumerate(each), each))

    def edits_column(self, texts: "pl.Series") -> "pl.Series":
        from textnorm.fst.arrow import edits_of_series

        return edits_of_series(self._decoder, self._names, texts)

    def _by_class(self, by_rule: Iterable[tuple[int, int]]) -> Counter[str]:
        counts: Counter[str] = Counter()
        for rule, count in by_rule:
            counts[self._names[rule][0]] += count
        return counts

    def _rewrite_all(self, texts: list[str]) -> list[str]:
        try:
            return self._decoder.rewrite_all(texts)
        except UnicodeDecodeError:
            raise damaged(self._table.path, "it writes broken characters") from None

    def __reduce__(self) -> tuple[Callable[..., "GrammarStage"], tuple[Any, ...]]:
        return GrammarStage, (self._table, self.settings)


class _WordStream(TextStream):
    """Holds back only the words that a rule is still looking at."""

    by_lines = False

    def __init__(self, stage: TextStage, decoder: Incremental) -> None:
        super().__init__(stage)
        self._decoder = decoder

    def feed(self, text: str) -> str:
        return self._decoder.feed(checked_text(text), False)

    def flush(self) -> str:
        return self._decoder.feed("", True)


@cache
def _reader(lang: str | None) -> GrammarStage | None:
    has_one = lang is not None and catalog.has(lang, catalog.DEFAULT_TASK)
    return GrammarStage(load_table(catalog.find(lang, catalog.DEFAULT_TASK)), {}) if has_one else None


def _modes(table: CompiledGrammar, settings: Mapping[str, Any]) -> bytes:
    """A skipped class still matches, so that no other rule reads a piece of it."""
    options = settings.get("options", {})
    for name, value in options.items():
        if name not in table.options:
            raise unknown("option", name, table.options)
        if value not in table.options[name]:
            raise unknown("value", value, table.options[name], f"for the option {name}")
    applied = set(settings.get("classes", table.classes)) - set(settings.get("skip", ()))
    chosen = table.chosen_options(settings)

    in_force = chosen.items()
    return bytes(
        MODE_OFF if when and not when.items() <= in_force else MODE_KEEP if keep or kind not in applied else MODE_APPLY
        for kind, _, keep, when in table.rules
    )
