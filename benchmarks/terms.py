"""Linking 100,000 distinct mentions to ESCO beside scikit-learn's brute-force neighbours, and large vocabularies."""

import random
import sys
import tempfile
from pathlib import Path

import polars as pl

from benchmarks.measuring import TEXTNORM, corpora_parser, describe_machine, run
from textnorm.terms.reading import read_vocabulary
from textnorm.terms.vocabulary import fold

_PEER = """
import sys, numpy
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.neighbors import NearestNeighbors
names, mentions = (open(path, encoding="utf-8").read().splitlines() for path in sys.argv[1:])
features = TfidfVectorizer(analyzer="char_wb", ngram_range=(3, 3), binary=True, dtype=numpy.float32)
index = NearestNeighbors(n_neighbors=5, metric="cosine", algorithm="brute", n_jobs=-1)
index.fit(features.fit_transform(names))
index.kneighbors(features.transform(mentions))
"""


def varied(texts: list[str], count: int) -> list[str]:
    """Distinct texts: real ones, each with a word from another."""
    rng, words, found = random.Random(0), " ".join(texts).split(), dict[str, None]()
    while len(found) < count:
        found[f"{rng.choice(words)} {rng.choice(texts)}"] = None
    return list(found)


def main() -> None:
    folder = corpora_parser(__doc__).parse_args().corpora / "terms/jobbert-esco"
    esco, titles = folder / "esco_occupations_en.tsv.gz", pl.read_csv(folder / "titles.csv.gz")
    names = read_vocabulary(esco).select(fold(pl.col("name"))).to_series().to_list()
    mentions = varied(titles.select(fold(pl.col("vacancyTitle"))).to_series().to_list(), 100_000)
    print(describe_machine())
    with tempfile.TemporaryDirectory() as scratch:

        def saved(name: str, lines: list[str]) -> Path:
            (path := Path(scratch) / name).write_text("\n".join(lines), encoding="utf-8")
            return path

        command = [*TEXTNORM, "normalize", "--task", "terms", "--json", "--vocabulary"]
        ours = run([*command, esco, saved("mentions.txt", mentions)])
        theirs = run([sys.executable, "-c", _PEER, saved("names.txt", names), saved("mentions.txt", mentions)])
        for name, each in ("textnorm, top 5 as JSON", ours), ("scikit-learn", theirs):
            print(f"{name}: {each.seconds:.1f} s, {each.peak_megabytes:,.0f} MB")
        print(f"{theirs.seconds / ours.seconds:.1f} times as fast")
        large = [f"{number // 4}\t{name}" for number, name in enumerate(varied(names, 1_000_000))]
        for size in 250_000, 500_000, 1_000_000:
            each = run([*command, saved("large.tsv", large[:size]), saved("few.txt", mentions[:1000])])
            print(f"{size:,} names and 1,000 mentions: {each.seconds:.1f} s, {each.peak_megabytes:,.0f} MB")


if __name__ == "__main__":
    main()
