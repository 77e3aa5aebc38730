"""What one run of training is asked for, and what it gives."""

import os
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, NamedTuple

import polars as pl

from textnorm.evaluation.corpus import Corpus
from textnorm.evaluation.readers import read_corpus

PathLike = str | os.PathLike[str]


@dataclass(frozen=True)
class Job:
    """docs/training.md describes each setting."""

    corpus: Path
    output: Path
    task: str
    lang: str
    method: str
    dev: Path | None
    wordlists: Sequence[Path]
    mappings: Sequence[Path]
    vocabulary: Path | None
    encoder: str | None
    cross_encoder: str | None
    base: str | None
    framing: str | None
    steps: int | None
    pretrain: int
    subwords: int
    seed: int
    reading: dict[str, Any]
    progress: Callable[[str], None] = field(repr=False)

    @property
    def learns_case(self) -> bool:
        """Old texts keep their capitals. In social media, they are a part of what is corrected."""
        return self.task != "historical"

    def reading_of(self, path: Path) -> dict[str, Any]:
        """A file of targets belongs to the training corpus alone."""
        return self.reading if path == self.corpus else {**self.reading, "target": None}

    def read(self, path: Path) -> Corpus:
        return read_corpus(path, for_training=True, **self.reading_of(path))


class Trained(NamedTuple):
    """The keys for model.toml, and the files beside it."""

    about: dict[str, Any]
    files: dict[str, pl.DataFrame | bytes]
