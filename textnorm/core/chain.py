"""Text stages in a row, as one stage."""

import copy
from collections import Counter
from collections.abc import Callable, Iterable, Mapping, Sequence
from itertools import compress
from operator import ne
from typing import Any, TypeVar

from textnorm.core.edits import Analysis, Candidates
from textnorm.core.stage import TextStage, checked_batch, checked_text
from textnorm.core.summary import Summary

_MOST_ROUNDS = 16
_Texts = TypeVar("_Texts")


class Chain(TextStage):
    """`settings` are those from which `load` builds it. With `again`, the stages go round until nothing changes."""

    def __init__(self, stages: Sequence[TextStage], settings: Mapping[str, Any], *, again: bool = False) -> None:
        self._stages, self._settings, self._again = tuple(stages), dict(settings), again
        self.gpus = max(each.gpus for each in stages)
        self._legacy_encoding = next(filter(None, (each._legacy_encoding for each in stages)), "")

    @property
    def settings(self) -> dict[str, Any]:
        return copy.deepcopy(self._settings)

    @property
    def _parts(self) -> Sequence[TextStage]:
        return [part for stage in self._stages for part in stage._parts]

    def _through(
        self,
        items: Iterable[_Texts],
        apply: Callable[[TextStage, list[_Texts]], list[_Texts]],
        settled: dict[object, list[Any]] | None = None,
    ) -> list[_Texts]:
        """No stage sees an item twice: `settled` holds, for each stage, the items that it is known to leave alone."""
        current, settled = list(items), {} if settled is None else settled
        for _ in range(_MOST_ROUNDS if self._again else 1):
            before = current.copy()
            for stage in self._stages:
                if isinstance(stage, Chain):
                    current = stage._through(current, apply, settled)
                    continue
                known = settled.setdefault(stage._idempotent_as or stage, [None] * len(current))
                pending = list(compress(range(len(current)), map(ne, current, known)))
                given = [current[index] for index in pending]
                for index, item, result in zip(pending, given, apply(stage, given) if given else (), strict=True):
                    current[index] = result
                    known[index] = result if stage._idempotent_as or result == item else None
            if current == before:
                break
        return current

    def __call__(self, text: str) -> str:
        return self.batch([text])[0]

    def analyze(self, text: str) -> Analysis:
        return self._analyze_all([text])[0]

    def _analyze_all(self, texts: Sequence[str]) -> list[Analysis]:
        def apply(stage: TextStage, analyses: list[Analysis]) -> list[Analysis]:
            pairs = zip(analyses, stage._analyze_all([each.text for each in analyses]), strict=True)
            return [done.then(later) if later.edits else done for done, later in pairs]

        return self._through((Analysis(text, text) for text in texts), apply)

    def batch(self, texts: Iterable[str], *, threads: int = 1) -> list[str]:
        listed = map(checked_text, checked_batch(texts, threads))
        return self._through(listed, lambda stage, texts: stage.batch(texts, threads=threads))

    def candidates(self, text: str) -> list[Candidates]:
        """The first stage's, wherever the later ones left its reading alone."""
        first = {
            (span.start, span.end, span.readings[0].replacement): span for span in self._stages[0].candidates(text)
        }
        edits = self.analyze(text).edits
        return [first.get((edit.start, edit.end, edit.replacement)) or Candidates.of(edit) for edit in edits]

    def _normalize_lines(self, lines: bytes) -> tuple[bytes, Summary]:
        summaries = []

        def apply(stage: TextStage, blocks: list[bytes]) -> list[bytes]:
            result, summary = stage._normalize_lines(blocks[0])
            summaries.append(summary)
            return [result]

        (result,) = self._through([lines], apply)
        changed = [each.changed for each in summaries if each.changed]
        count = sum(changed) if len(changed) < 2 else sum(map(ne, lines.splitlines(), result.splitlines()))
        return result, Summary(changed=count, edits=sum((each.edits for each in summaries), Counter()))
