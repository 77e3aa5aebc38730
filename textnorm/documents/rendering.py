"""Writes out the passages that a reader has given, with their markup or without it."""

from collections import Counter
from collections.abc import Iterator, Sequence
from typing import Any

from textnorm.core.edits import Analysis, doubts, with_doubts
from textnorm.documents import stripping
from textnorm.documents.passages import Passage, applied
from textnorm.documents.reader import Reader
from textnorm.documents.reading import PassageNormalizer
from textnorm.documents.splicing import Pieces, Replacement, spliced


class Renderer:
    """Serves one document, whose parts it takes in order."""

    def __init__(self, normalize: PassageNormalizer, reader: Reader) -> None:
        self._normalize, self._reader = normalize, reader
        self._owed = ""  # a line break, which the plain text ends with only if the source does
        self.counts: Counter[str] = Counter()

    def text(self, passages: Sequence[Passage]) -> str:
        analyses = self._normalize(self._reader, passages)
        if not self._reader.preferences.strip:
            return applied(self._reader.source, self._replacements(passages, analyses))
        self.counts.update(edit.kind for each in analyses for edit in each.edits)
        lead, ends = self._endings(passages, analyses)
        return lead + "".join(each.text + ending for each, ending in zip(analyses, ends, strict=True))

    def analysis(self, passages: Sequence[Passage]) -> Analysis:
        """Takes the passages of a whole document."""
        analyses = self._normalize(self._reader, passages)
        if not self._reader.preferences.strip:
            whole = Analysis.from_replacements(self._reader.source, self._replacements(passages, analyses))
        else:
            whole = stripping.stripped(self._reader, passages, analyses, self._endings(passages, analyses)[1])
        return with_doubts(whole, self._doubts(passages, analyses))

    def _doubts(self, passages: Sequence[Passage], analyses: Sequence[Analysis]) -> Iterator[tuple[int, int, float]]:
        for passage, analysis in zip(passages, analyses, strict=True):
            if analysis.confidences:
                pieces = Pieces(self._reader, passage)
                for start, end, chance in doubts(analysis):
                    yield from ((run.start, run.end, chance) for run in pieces.between(start, end))

    def _replacements(self, passages: Sequence[Passage], analyses: Sequence[Analysis]) -> Iterator[Replacement]:
        write: Any = spliced
        if self._reader.preferences.choice:
            from textnorm.documents.choice import choices as write

        for passage, analysis in zip(passages, analyses, strict=True):
            for each in write(self._reader, passage, analysis.edits) if analysis.edits else ():
                self.counts[each[3]] += 1
                yield each

    def _endings(self, passages: Sequence[Passage], analyses: Sequence[Analysis]) -> tuple[str, list[str]]:
        """Returns the line break that the last part still owed, and what follows each passage."""
        ends = stripping.endings(passages, [each.text for each in analyses])
        last = next((index for index in reversed(range(len(ends))) if ends[index]), None)
        pieces = () if last is None else passages[last].pieces(self._reader.located(passages[last]))
        rest = self._reader.source[max((run.end for run in pieces if run.text), default=0) :]
        lead, has_break = self._owed, "\n" in rest or "\r" in rest
        if last is None:
            self._owed = "" if has_break else lead
            return lead * has_break, ends
        self._owed = "" if has_break else "\n"
        ends[last] = ends[last].removesuffix(self._owed)
        return lead, ends
