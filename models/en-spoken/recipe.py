"""Trains this model again: python models/en-spoken/recipe.py CORPORA"""

import sys
import tempfile
from pathlib import Path

import textnorm
from textnorm.io.lines import read_lines


def written(row: str) -> str:
    """The two sets part their tokens differently."""
    return "".join(filter(str.isalnum, row.split("\t")[1].lower()))


def main(corpora: Path, output: Path) -> None:
    google = corpora / "spoken/en/sentences/google_sentences.tsv"
    tested = set(map(written, read_lines(google)))
    rows = [row for row in read_lines(corpora / "spoken/en/proteno/sentences.tsv") if written(row) not in tested]
    print(f"{len(rows):,} sentences")
    with tempfile.TemporaryDirectory() as folder:
        pairs = Path(folder) / "proteno-less-google.tsv"
        pairs.write_text("".join(f"{row}\n" for row in rows), encoding="utf-8")
        textnorm.train(pairs, output, task="spoken", lang="en", dev=google, steps=3500, progress=print)


if __name__ == "__main__":
    main(Path(sys.argv[1]), Path(__file__).parent)
