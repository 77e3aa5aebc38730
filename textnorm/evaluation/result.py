"""What an evaluation found."""

import os
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import polars as pl

from textnorm.core.errors import unknown
from textnorm.evaluation.report import render
from textnorm.io.output import open_output

_LABELS = {
    "accuracy": "{item} accuracy",
    "accuracy_to_change": "{item} accuracy, where a change is due",
    "sentence_accuracy_to_change": "sentence accuracy, where a change is due",
    "needless_changes": "changed, but should stay",
    "value_errors": "errors that change a number",
    "err": "ERR",
    "wer": "WER",
    "cer": "CER",
    "bleu": "BLEU",
    "chrf": "chrF",
}
_ITEMS = {"sentences": "sentence", "tokens": "token", "words": "word", "phrases": "phrase", "mentions": "top-1"}


@dataclass(frozen=True, repr=False)
class Evaluation:
    """Figures are percentages, and null where there was nothing to count. `evaluation["wer"]` gives one.

    Attributes:
        about: The corpus, its format and size, the systems, and what was ignored.
        scores: A row for each metric: its value, interval and leave-as-is baseline, and any comparison.
        by_class: The same for the accuracy on each class of the corpus.
        rows: A row for each item: its source, references, output and verdicts.
    """

    about: dict[str, Any]
    scores: pl.DataFrame
    by_class: pl.DataFrame
    rows: pl.DataFrame

    def __getitem__(self, metric: str) -> float | None:
        values: dict[str, float | None] = dict(self.scores.select("metric", "value").iter_rows())
        if metric not in values:
            raise unknown("metric", metric, values, "for this corpus")
        return values[metric]

    def label(self, metric: str) -> str:
        return _LABELS.get(metric, metric.replace("_", " ")).format(item=_ITEMS[self.about["level"]])

    def to_dict(self) -> dict[str, Any]:
        """All but the rows, ready for JSON."""
        return self.about | {"scores": self.scores.to_dicts(), "by_class": self.by_class.to_dicts()}

    def write_report(self, path: str | os.PathLike[str]) -> None:
        """Writes one HTML page that needs no other file and no network."""
        labels = {metric: self.label(metric) for metric in self.scores["metric"]}
        page = render(self.to_dict() | {"labels": labels}, self.rows)
        with open_output(Path(path)) as stream:
            stream.write(page.encode())

    def __repr__(self) -> str:
        return f"Evaluation({self.about['corpus']!r}, accuracy={self['accuracy']:.1f})"
