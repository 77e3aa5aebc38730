"""Seeded text that is dense in whatever a grammar reacts to."""

import random
import unicodedata
from functools import cache

from tests.conftest import ROOT, read_rows
from tests.examples import ALL

_CAPITALS = "I V X II IV XIX XL L A E S H LR ES NATO JAV ABC Jonas Onos Petras Henry www http lt com".split()
_SIGNS = [*"%€$£&@§№+-=<>#~*/:.,;()„“\"'°×½²٣–—\u00a0\u0301\0\t😀中éžạक\ud800", "://"]


@cache
def _pieces(lang, task):
    def rows(*names):
        paths = [ROOT / "grammars" / lang.partition("-")[0] / "tables" / f"{name}.tsv" for name in names]
        return [row for path in paths if path.exists() for row in read_rows(path) if len(row) > 1]

    abbreviations = [
        form for row in rows("abbreviations", "units", "currencies") for form in row[0].replace("(.)", ".").split(", ")
    ]
    words = [
        word for each in ALL if each.lang in (lang, lang[:2]) and each.task == task for word in each.source.split()
    ]
    listed = [word.replace("_", " ") for row in rows("words", "nouns", "numbers") for word in row[-1].split()]
    return [pieces for pieces in (abbreviations, words, listed, _CAPITALS, _SIGNS) if pieces]


def _number(rng):
    digits = rng.choice([1, 1, 1, 2, 2, 2, 3, 4, 4, 5, 9, 13, 20])
    return rng.choice(
        [
            str(rng.randrange(10**digits)),
            str(rng.randrange(1, 32)).zfill(rng.choice([1, 2])),
            str(rng.randrange(1890, 2030)),
        ]
    )


def lines(seed, count, lang="lt", task="spoken"):
    rng = random.Random(seed)
    for _ in range(count):
        line = ""
        for _ in range(rng.randint(1, 8)):
            line += _number(rng) if rng.random() < 0.3 else rng.choice(rng.choice(_pieces(lang, task)))
            line += rng.choice([" ", " ", " ", " ", "", "", "-", ".", ", ", ". ", ":"])
        yield unicodedata.normalize("NFD", line) if rng.random() < 0.1 else line
