"""Trains this model again: python models/de-historical/recipe.py CORPORA"""

import sys
import tempfile
from functools import partial
from pathlib import Path

import textnorm
from textnorm.io.lines import read_lines


def main(corpora: Path, output: Path) -> None:
    ridges, anselm = (
        list(read_lines(next(corpora.glob(f"historical/{name}/*.train.txt*")))) for name in ("de-ridges", "de-anselm")
    )
    # Anselm is five times as large, so RIDGES gets two more votes on the words that both have.
    shared = {line.partition("\t")[0] for line in anselm}
    votes = [line for line in ridges if line.partition("\t")[0].lower() in shared]
    dev = corpora / "historical/de-ridges/german-ridges.dev.txt"
    train = partial(textnorm.train, task="historical", lang="de", method="byt5", preprocess="bollmann", progress=print)
    with tempfile.TemporaryDirectory() as folder:
        pairs, first = Path(folder) / "ridges-and-anselm.txt", Path(folder) / "first"
        pairs.write_text("\n".join([*ridges, *anselm]), encoding="utf-8")
        train(pairs, first, steps=13_000)
        pairs.write_text("\n".join([*ridges, *anselm, *votes, *votes]), encoding="utf-8")
        train(pairs, output, dev=dev, base=str(first / "byt5"), pretrain=8_000, steps=6_000)


if __name__ == "__main__":
    main(Path(sys.argv[1]), Path(__file__).parent)
