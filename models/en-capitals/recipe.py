"""Trains this model again: python models/en-capitals/recipe.py CORPORA en_US.dic

The second file is the American English Hunspell dictionary.
"""

import re
import sys
import tempfile
from pathlib import Path

import textnorm
from textnorm.io.lines import read_lines

_SETS = "proteno/sentences", "sentences/google_sentences", "sentences/libritts", "ljspeech/changed"


def main(corpora: Path, dictionary: Path, output: Path) -> None:
    rows = (row.split("\t")[1] for name in _SETS for row in read_lines(corpora / f"spoken/en/{name}.tsv"))
    # Two of the sets have a space before each sign, and many titles of works with a capital on every word.
    text = [re.sub(r" (?=[.,;:!?)]|'s\b)|(?<=\() ", "", row) for row in dict.fromkeys(rows)]
    text = [line for line in text if sum(map(str.istitle, line.split())) < 0.4 * len(line.split())]
    lemmas = {line.partition("/")[0] for line in read_lines(dictionary)}
    words = sorted(word for word in lemmas if word.isalpha() and (word.islower() or word.lower() not in lemmas))
    news = list(read_lines(corpora / "text/ntrex/en.txt"))
    with tempfile.TemporaryDirectory() as folder:
        corpus, listed, dev = (Path(folder) / name for name in ("text.txt", "lemmas.txt", "ntrex-odd-lines.txt"))
        for path, content in (corpus, text), (listed, words), (dev, news[::2]):
            path.write_text("\n".join(content), encoding="utf-8")
        textnorm.train(corpus, output, task="capitals", lang="en", wordlist=listed, dev=dev, progress=print)


if __name__ == "__main__":
    main(Path(sys.argv[1]), Path(sys.argv[2]), Path(__file__).parent)
