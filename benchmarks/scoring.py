"""Counts the news lines with a digit that have the same scoring form as their own spoken form."""

from collections.abc import Iterator
from operator import eq
from pathlib import Path

import textnorm
from benchmarks.measuring import corpora_parser

LANGUAGES = ("lt", "en", "de", "pl", "ru", "lv", "es", "fr", "it", "pt", "zh", "ja", "hi")


def agreement(corpora: Path, lang: str) -> Iterator[tuple[int, int]]:
    """Yields the lines that agree and all the lines: for the odd lines, then for the even."""
    scoring, spoken = textnorm.load(lang, "scoring"), textnorm.load(lang)
    news = (corpora / "text" / "ntrex" / f"{lang}.txt").read_text(encoding="utf-8").splitlines()
    for half in news[::2], news[1::2]:
        lines = [line for line in half if any(map(str.isdigit, line))]
        yield sum(map(eq, scoring.batch(lines), scoring.batch(spoken.batch(lines)))), len(lines)


def main() -> None:
    corpora = corpora_parser(__doc__).parse_args().corpora
    for lang in LANGUAGES:
        for name, (same, total) in zip(("odd", "even"), agreement(corpora, lang), strict=True):
            print(f"{lang}, {name} lines: {same} of {total} ({same / total:.1%})")


if __name__ == "__main__":
    main()
