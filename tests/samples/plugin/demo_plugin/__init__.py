"""A package that adds stages and a language, as an installed one would. Its parent folder goes on the path."""

import os
import signal
from dataclasses import dataclass
from pathlib import Path

import polars as pl

from textnorm import Analysis, FittedStage, TextStage


@dataclass(frozen=True)
class Center(FittedStage):
    """Moves each column's mean to `at`."""

    at: float = 0.0

    @property
    def settings(self):
        return {"at": self.at}

    def summarize(self, batch, columns):
        values = batch.select(pl.col(columns).cast(pl.Float64)).unpivot()
        return (
            values.group_by("variable").agg(total=pl.col("value").sum(), count=pl.col("value").count()).sort("variable")
        )

    def merge(self, first, second):
        return pl.concat([first, second]).group_by("variable").sum().sort("variable")

    def _shift(self, column):
        _, total, count = self.statistics.row(by_predicate=pl.col("variable") == column)
        return self.at - total / count

    def transform(self, frame, columns):
        return frame.with_columns(
            (pl.col(old).cast(pl.Float64) + self._shift(old)).alias(new) for old, new in columns.items()
        )

    def inverse_transform(self, frame, columns):
        return frame.with_columns((pl.col(new) - self._shift(old)).alias(old) for new, old in columns.items())


class Shout(TextStage):
    """Turns each full stop into an exclamation mark."""

    @property
    def settings(self):
        return {}

    def analyze(self, text):
        stops = [(at, at + 1, "!", "style", "stop") for at, character in enumerate(text) if character == "."]
        return Analysis.from_replacements(text, stops)


def picky(text):
    if "bad" in text:
        raise ValueError("no good")
    return text.upper()


def die_once(text):
    """Kills its own process the first time that it meets `die:PATH`."""
    if text.startswith("die:") and not (marker := Path(text.removeprefix("die:"))).exists():
        marker.write_text(str(os.getpid()))
        os.kill(os.getpid(), signal.SIGKILL)
    return text
