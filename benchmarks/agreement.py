"""Scores case and gender on sentences in which one number that its author spelled out was put into digits."""

import re
from collections.abc import Iterator
from pathlib import Path

import textnorm
from benchmarks.measuring import corpora_parser

LANGUAGES = ("pl", "ru", "lv")
KINDS = ("cardinals", "ordinals")


def _folded(text: str) -> str:
    return text.lower().replace("ё", "е")


def judged(corpora: Path, lang: str, kind: str, part: str) -> list[tuple[bool, str, str]]:
    """Returns whether each sentence is right, what it became, and the author's words. The halves take turns."""
    lines = (corpora / "spoken" / lang / "agreement" / f"{kind}.tsv").read_text(encoding="utf-8").splitlines()
    rows = [line.split("\t") for line in lines[1 if part == "tuning" else 2 :: 2]]
    found = []
    for (_, numeral, noun), said in zip(rows, textnorm.load(lang).batch([row[0] for row in rows]), strict=True):
        wanted = f"{numeral} {noun}"
        found.append((bool(re.search(rf"\b{re.escape(_folded(wanted))}", _folded(said))), said, wanted))
    return found


def rows(corpora: Path) -> Iterator[list[str]]:
    yield ["language", "numbers", "unread sentences", "% right, unread", "% right, tuning"]
    for lang in LANGUAGES:
        for kind in KINDS:
            halves = [[right for right, *_ in judged(corpora, lang, kind, part)] for part in ("unread", "tuning")]
            yield [lang, kind, str(len(halves[0])), *(f"{100 * sum(half) / len(half):.1f}" for half in halves)]


def main() -> None:
    parser = corpora_parser(__doc__)
    parser.add_argument("--errors", choices=LANGUAGES, help="list this language's errors in the tuning half")
    arguments = parser.parse_args()
    for row in rows(arguments.corpora):
        print(*row, sep="\t")
    for kind in KINDS if arguments.errors else ():
        for right, said, wanted in judged(arguments.corpora, arguments.errors, kind, "tuning"):
            if not right:
                print(f"{wanted}: {said}")


if __name__ == "__main__":
    main()
