"""Stages that use the optional members of the protocol. `Center` and `Shout` use only the required ones."""

import re

import polars as pl

from textnorm import Analysis, FrameStage, LinkingStage, TextStage, TextStream
from textnorm.terms import Match


class Ditto(TextStage):
    """Replaces a line that holds only a ditto mark with the line before it."""

    legacy_encoding = "cp1252"

    def __init__(self, earlier=None):
        self._earlier = earlier  # only a stream's own copy has this list, so a shared stage never changes

    @property
    def settings(self):
        return {}

    def analyze(self, text):
        earlier, found = [] if self._earlier is None else self._earlier, []
        for line in re.finditer(r"[^\r\n]+", text):
            if line[0] != '"':
                earlier[:] = [line[0]]
            elif earlier:
                found.append((*line.span(), earlier[0], "ditto", "line before"))
        return Analysis.from_replacements(text, found)

    def stream(self):
        return TextStream(Ditto([]), ordered=True)

    def records(self, texts):
        return [record | {"is_repeat": bool(record["edits"])} for record in super().records(texts)]


class Countries(LinkingStage):
    """Links a country's code to its name."""

    ids = ("LT", "PL")

    @property
    def settings(self):
        return {}

    def link(self, mentions, *, context=None, top_k=None):
        names = dict(zip(self.ids, ["Lithuania", "Poland"], strict=True))
        return [(Match(code, names[code], 1.0),) if code in names else () for code in map(str.upper, mentions)]

    def analyze(self, text):
        lines = list(re.finditer(r"[^\r\n]+", text))
        pairs = zip(lines, self.link(line[0] for line in lines), strict=True)
        return Analysis.from_replacements(
            text, [(*line.span(), found[0].name, "country", "code") for line, found in pairs if found]
        )


class Change(FrameStage):
    """Writes each number's difference from the one before it, and that one as NAME_before."""

    decimal_mark = ""

    @property
    def settings(self):
        return {}

    def extra_columns(self, target):
        return (f"{target}_before",)

    def transform(self, frame, columns):
        return self._subtracted(frame, columns, {})

    def stream(self, columns):
        last = {}

        def advance(batch):
            result = self._subtracted(batch, columns, last)
            last.update(batch.row(-1, named=True) if len(batch) else {})
            return result

        return advance

    def _subtracted(self, frame, columns, last):
        for source, target in columns.items():
            value = pl.col(source).cast(pl.Float64)
            before = value.shift(fill_value=last.get(source))
            frame = frame.with_columns((value - before).alias(target), before.alias(f"{target}_before"))
        return frame


class Rank(FrameStage):
    """Replaces each value with its rank among all the rows."""

    needs_all_rows = True

    @property
    def settings(self):
        return {}

    def transform(self, frame, columns):
        return frame.with_columns(pl.col(source).rank("min").alias(target) for source, target in columns.items())
