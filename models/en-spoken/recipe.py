"""Trains this model again: python models/en-spoken/recipe.py CORPORA"""

import sys
import tempfile
from pathlib import Path

import safetensors.torch
import torch

import textnorm
from textnorm.io.lines import read_lines
from textnorm.tasks.learned import folder

_WEIGHTS = "byt5/model.safetensors"


def written(row: str) -> str:
    """The two sets part their tokens differently."""
    return "".join(filter(str.isalnum, row.split("\t")[1].lower()))


def shrink(model: Path) -> None:
    """Stores the large matrices in 8 bits. An example should not take much of the package."""
    stored = folder.Folder.open(model)
    files = {name: (model / name).read_bytes() for name in stored.about["files"]}
    tensors = safetensors.torch.load(files[_WEIGHTS])
    small = {name: each.to(torch.float8_e4m3fn) if each.numel() > 1000 else each for name, each in tensors.items()}
    files[_WEIGHTS] = safetensors.torch.save(small, {"format": "pt"})
    folder.save(model, {key: value for key, value in stored.about.items() if key not in ("format", "files")}, files)


def main(corpora: Path, output: Path) -> None:
    google = corpora / "spoken/en/sentences/google_sentences.tsv"
    tested = set(map(written, read_lines(google)))
    rows = [row for row in read_lines(corpora / "spoken/en/proteno/sentences.tsv") if written(row) not in tested]
    print(f"{len(rows):,} sentences")
    with tempfile.TemporaryDirectory() as scratch:
        pairs = Path(scratch) / "proteno-less-google.tsv"
        pairs.write_text("".join(f"{row}\n" for row in rows), encoding="utf-8")
        textnorm.train(pairs, output, task="spoken", lang="en", dev=google, steps=3500, progress=print)
    shrink(output)


if __name__ == "__main__":
    main(Path(sys.argv[1]), Path(__file__).parent)
