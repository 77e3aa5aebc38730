"""Trains this model again: python models/lt-capitals/recipe.py CORPORA"""

import sys
import tempfile
from pathlib import Path

import textnorm
from textnorm.io.lines import read_lines


def main(corpora: Path, output: Path) -> None:
    def lines(name: str) -> list[str]:
        return list(read_lines(corpora / name))

    # Statutes and old novels are plentiful, but the small modern sets are more like what users have.
    text = [line for number in range(1, 7) for line in lines(f"text/lt/laws-{number}.txt.gz")[::24]]
    text += lines("text/lt/novels.txt.gz")[::4] + lines("text/lt/tatoeba.txt.gz")
    text += (
        lines("text/lt/flores.txt.gz") + lines("text/lt/leipzig-web.txt.gz") + lines("spoken/lt/alksnis/sentences.txt")
    )
    lemmas = {line.partition("/")[0].split("\t")[0] for line in lines("morphology/lt-hunspell/lt-LT_morphology.dic.gz")}
    words = sorted(word for word in lemmas if word.isalpha() and (word.islower() or word.lower() not in lemmas))
    with tempfile.TemporaryDirectory() as folder:
        corpus, listed, dev = (Path(folder) / name for name in ("text.txt", "lemmas.txt", "ntrex-odd-lines.txt"))
        for path, content in (corpus, text), (listed, words), (dev, lines("text/ntrex/lt.txt")[::2]):
            path.write_text("\n".join(content), encoding="utf-8")
        textnorm.train(corpus, output, task="capitals", lang="lt", wordlist=listed, dev=dev, progress=print)


if __name__ == "__main__":
    main(Path(sys.argv[1]), Path(__file__).parent)
