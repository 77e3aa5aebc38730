"""Text stages in a row, as one stage."""

from collections import Counter
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import compress
from operator import ne
from typing import TYPE_CHECKING, Any, TypeVar

from textnorm.core.edits import Analysis, Candidates
from textnorm.core.stage import ConfiguredStage, TextStage, TextStream, checked_batch, checked_text
from textnorm.core.summary import Summary
from textnorm.core.utf8 import count_changed_lines

if TYPE_CHECKING:
    import polars as pl

_MOST_ROUNDS = 16
_Texts = TypeVar("_Texts")


@dataclass(frozen=True)
class _Column:
    """A column on its way through a chain, which can tell by the count of edits whether it changed."""

    series: "pl.Series" = field(compare=False)
    edits: int


class _ChainStream(TextStream):
    by_lines = False

    def __init__(self, stage: TextStage, streams: Sequence[TextStream], ordered: bool) -> None:
        super().__init__(stage, ordered=ordered)
        self._streams = streams

    def feed(self, text: str) -> str:
        for stream in self._streams:
            if not (text := stream.feed(text)):
                break
        return text

    def flush(self) -> str:
        text = ""
        for stream in self._streams:
            text = stream.feed(text) + stream.flush()
        return text


class Chain(ConfiguredStage):
    """`settings` are those from which `load` builds it. With `again`, the stages go round until nothing changes."""

    def __init__(self, stages: Sequence[TextStage], settings: Mapping[str, Any], *, again: bool = False) -> None:
        super().__init__(settings)
        self._stages, self._again = tuple(stages), again
        self.legacy_encoding = next(filter(None, (each.legacy_encoding for each in stages)), "")
        known = [each.number_words for each in stages if each.number_words is not None]
        self.number_words = next(filter(None, known), {}) if known else None

    @property
    def gpus(self) -> float:  # type: ignore[override]
        """Is asked anew, since a model that has moved to another machine may have found a GPU."""
        return max(each.gpus for each in self._stages)

    def fingerprint(self) -> str:
        return "".join(stage.fingerprint() for stage in self._stages)

    def stream(self) -> TextStream:
        streams = [stage.stream() for stage in self._stages]
        chain = Chain([each.stage for each in streams], self.settings, again=self._again)
        ordered = any(each.ordered for each in streams)
        if self._again or all(each.by_lines for each in streams):
            return TextStream(chain, ordered=ordered)
        return _ChainStream(chain, streams, ordered)

    def is_full_stop(self, text: str, dot: int) -> bool:
        """Asks the stage that knows the language, if there is one."""
        knowing = (stage for stage in self._stages if stage.settings.get("lang"))
        return next(knowing, self._stages[0]).is_full_stop(text, dot)

    def run_stages(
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
                    current = stage.run_stages(current, apply, settled)
                    continue
                known = settled.setdefault(stage.idempotent_key or stage, [None] * len(current))
                pending = list(compress(range(len(current)), map(ne, current, known)))
                given = [current[index] for index in pending]
                for index, item, result in zip(pending, given, apply(stage, given) if given else (), strict=True):
                    current[index] = result
                    known[index] = result if stage.idempotent_key or result == item else None
            if current == before:
                break
        return current

    def __call__(self, text: str) -> str:
        return self.batch([text])[0]

    def analyze(self, text: str) -> Analysis:
        return self.analyze_batch([text])[0]

    def analyze_batch(self, texts: Sequence[str]) -> list[Analysis]:
        def apply(stage: TextStage, analyses: list[Analysis]) -> list[Analysis]:
            pairs = zip(analyses, stage.analyze_batch([each.text for each in analyses]), strict=True)
            return [done.then(later) if later.edits else done for done, later in pairs]

        return self.run_stages((Analysis(text, text) for text in texts), apply)

    def batch(self, texts: Iterable[str], *, threads: int = 1) -> list[str]:
        listed = map(checked_text, checked_batch(texts, threads))
        return self.run_stages(listed, lambda stage, texts: stage.batch(texts, threads=threads))

    def candidates(self, text: str) -> list[Candidates]:
        """The first stage's, wherever the later ones left its reading alone."""
        first = {
            (span.start, span.end, span.readings[0].replacement): span for span in self._stages[0].candidates(text)
        }
        edits = self.analyze(text).edits
        return [first.get((edit.start, edit.end, edit.replacement)) or Candidates.of(edit) for edit in edits]

    def normalize_lines(self, lines: bytes) -> tuple[bytes, Summary]:
        summaries = []

        def apply(stage: TextStage, blocks: list[bytes]) -> list[bytes]:
            result, summary = stage.normalize_lines(blocks[0])
            summaries.append(summary)
            return [result]

        (result,) = self.run_stages([lines], apply)
        changed = [each.changed for each in summaries if each.changed]
        count = sum(changed) if len(changed) < 2 else count_changed_lines(lines, result)
        return result, Summary(changed=count, edits=sum((each.edits for each in summaries), Counter()))

    def normalize_column(self, texts: "pl.Series") -> "tuple[pl.Series, Counter[str]]":
        by_class: Counter[str] = Counter()

        def apply(stage: TextStage, given: list[_Column]) -> list[_Column]:
            series, counts = stage.normalize_column(given[0].series)
            by_class.update(counts)
            return [_Column(series, given[0].edits + counts.total())]

        return self.run_stages([_Column(texts, 0)], apply)[0].series, by_class
