"""Text stages in a row, as one stage."""

import copy
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from operator import ne
from typing import Any

from textnorm.edits import Analysis, Candidates
from textnorm.stage import TextStage, checked_batch
from textnorm.summary import Summary


class Chain(TextStage):
    """`settings` are those from which `load` builds it."""

    def __init__(self, stages: Sequence[TextStage], settings: Mapping[str, Any]) -> None:
        self._stages = tuple(part for stage in stages for part in stage._parts)
        self._settings = dict(settings)
        self._legacy_encoding = next(filter(None, (each._legacy_encoding for each in stages)), "")

    @property
    def settings(self) -> dict[str, Any]:
        return copy.deepcopy(self._settings)

    @property
    def _parts(self) -> Sequence[TextStage]:
        return self._stages

    def __call__(self, text: str) -> str:
        for stage in self._stages:
            text = stage(text)
        return text

    def analyze(self, text: str) -> Analysis:
        return self._analyze_all([text])[0]

    def _analyze_all(self, texts: Sequence[str]) -> list[Analysis]:
        analyses = self._stages[0]._analyze_all(texts)
        for stage in self._stages[1:]:
            pairs = zip(analyses, stage._analyze_all([each.text for each in analyses]), strict=True)
            analyses = [done.then(later) if later.edits else done for done, later in pairs]
        return analyses

    def batch(self, texts: Iterable[str], *, threads: int = 1) -> list[str]:
        results = checked_batch(texts, threads)
        for stage in self._stages:
            results = stage.batch(results, threads=threads)
        return results

    def candidates(self, text: str) -> list[Candidates]:
        """The first stage's, wherever the later ones left its reading alone."""
        first = {
            (span.start, span.end, span.readings[0].replacement): span for span in self._stages[0].candidates(text)
        }
        edits = self.analyze(text).edits
        return [first.get((edit.start, edit.end, edit.replacement)) or Candidates.of(edit) for edit in edits]

    def _normalize_lines(self, lines: bytes) -> tuple[bytes, Summary]:
        result, edits, changed = lines, Counter[str](), []
        for stage in self._stages:
            result, summary = stage._normalize_lines(result)
            edits += summary.edits
            changed += [summary.changed] if summary.changed else []
        count = sum(changed) if len(changed) < 2 else sum(map(ne, lines.splitlines(), result.splitlines()))
        return result, Summary(changed=count, edits=edits)
