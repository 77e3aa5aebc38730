"""Trains this model again: python models/de-historical/recipe.py CORPORA"""

import sys
import tempfile
from pathlib import Path

import textnorm
from textnorm.io.lines import read_lines


def main(corpora: Path, output: Path) -> None:
    files = [next(corpora.glob(f"historical/{name}/*.train.txt*")) for name in ("de-ridges", "de-anselm")]
    dev = corpora / "historical/de-ridges/german-ridges.dev.txt"
    with tempfile.TemporaryDirectory() as folder:
        pairs = Path(folder) / "ridges-and-anselm.txt"
        pairs.write_text("".join(f"{line}\n" for file in files for line in read_lines(file)), encoding="utf-8")
        textnorm.train(
            pairs,
            output,
            task="historical",
            lang="de",
            method="byt5",
            dev=dev,
            preprocess="bollmann",
            steps=13_000,
            progress=print,
        )


if __name__ == "__main__":
    main(Path(sys.argv[1]), Path(__file__).parent)
