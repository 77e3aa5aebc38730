"""Trains this model again: python models/ckb-orthography/recipe.py CORPORA"""

import sys
import tempfile
from pathlib import Path

import textnorm
from textnorm.io.lines import read_lines


def main(corpora: Path, output: Path) -> None:
    sets = corpora / "script/perso-arabic"
    sources = {
        "ntrex-ckb.txt": corpora / "text/ntrex/ckb.txt",
        "pewan.txt": sets / "wordlists/ckb_Pewan_corpus_wordlist.txt",
    }
    # Both mix look-alike letters, and the model should write only one of each.
    script = textnorm.load("ckb", "script", options={"level": "spelling"})
    with tempfile.TemporaryDirectory() as folder:
        text, words = (Path(folder) / name for name in sources)
        for copy, source in zip((text, words), sources.values(), strict=True):
            copy.write_text("\n".join(script.batch(read_lines(source))), encoding="utf-8")
        mapping, dev = Path(__file__).parent / "keyboards.tsv", sets / "real/Sorani-Arabic.dev.src"
        textnorm.train(
            text, output, task="orthography", lang="ckb", wordlist=words, mapping=mapping, dev=dev, progress=print
        )


if __name__ == "__main__":
    main(Path(sys.argv[1]), Path(__file__).parent)
