"""Seeded text that is dense in whatever the Lithuanian grammar reacts to."""

import random
import unicodedata

from tests.conftest import ROOT, read_rows


def _pieces():
    tables = ROOT / "grammars" / "lt" / "tables"
    short = [row[0] for name in ("abbreviations", "units") for row in read_rows(tables / f"{name}.tsv") if len(row) > 1]
    abbreviations = [form for cell in short for form in cell.split(", ")]
    examples = [row[0] for path in sorted(ROOT.glob("grammars/lt/examples/*.tsv")) for row in read_rows(path)]
    words = [word for line in examples for word in line.split()]
    listed = [
        word for name in ("words", "nouns") for row in read_rows(tables / f"{name}.tsv") for word in row[-1].split()
    ]
    capitals = "I V X II IV XIX XL L A E S H LR ES NATO JAV ABC Jonas Onos Petras www http lt com".split()
    signs = [
        *"%€$£&@§№+-=<>#~*/:.,;()„“\"'°×½²٣–—",
        "://",
        "\u00a0",
        "\u0301",
        "\0",
        "\t",
        "😀",
        "中",
        "é",
        "ž",
        "\ud800",
    ]
    return abbreviations, words, listed, capitals, signs


PIECES = _pieces()


def _number(rng):
    digits = rng.choice([1, 1, 1, 2, 2, 2, 3, 4, 4, 5, 9, 13, 20])
    return rng.choice(
        [
            str(rng.randrange(10**digits)),
            str(rng.randrange(1, 32)).zfill(rng.choice([1, 2])),
            str(rng.randrange(1890, 2030)),
        ]
    )


def lines(seed, count):
    rng = random.Random(seed)
    for _ in range(count):
        line = ""
        for _ in range(rng.randint(1, 8)):
            line += _number(rng) if rng.random() < 0.3 else rng.choice(rng.choice(PIECES))
            line += rng.choice([" ", " ", " ", " ", "", "", "-", ".", ", ", ". ", ":"])
        yield unicodedata.normalize("NFD", line) if rng.random() < 0.1 else line
