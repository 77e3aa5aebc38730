"""Four normalizations in front of one small classifier of the next move of a Bitcoin order book's mid price."""

from itertools import pairwise
from statistics import mean, stdev

import polars as pl
import torch

from benchmarks.classifying import LAYERS, SEEDS, Windows, guessing, score
from benchmarks.measuring import corpora_parser
from textnorm.numeric import ZScore
from textnorm.numeric.layers import WindowDataset

_LOOKBACK, _HORIZON = 15, 10


def splits(book: pl.DataFrame, *, scaled: bool) -> list[Windows]:
    """Train, validation and test, in the order of time. No label looks into a later part."""
    features, cuts = book.columns[1:], [0, len(book) * 6 // 10, len(book) * 7 // 10, len(book)]
    mid = (pl.col("ask_price_1") + pl.col("bid_price_1")) / 2
    book = book.with_columns(move=mid.rolling_mean(_HORIZON).shift(-_HORIZON) - mid)
    still = book[: cuts[1] - _HORIZON]["move"].abs().quantile(1 / 3) or 0
    book = book.with_columns(label=(pl.col("move").sign() * (pl.col("move").abs() > still + 1e-9) + 1).cast(pl.Int64))
    book = ZScore().fit(book[: cuts[1]], features).transform(book) if scaled else book
    parts = (book[start : end - _HORIZON] for start, end in pairwise(cuts))
    sets = (WindowDataset(part, features, lookback=_LOOKBACK, label="label", time="ts_ms") for part in parts)
    return [tuple(next(iter(torch.utils.data.DataLoader(each, len(each))))) for each in sets]


def main() -> None:
    book = pl.read_csv(corpora_parser(__doc__).parse_args().corpora / "numeric/order-book/btcusd_2015-05-01_l10.csv")
    for name, layer in LAYERS.items():
        parts = splits(book, scaled=name == "z-score")
        scores = [score(layer, parts, seed) for seed in range(SEEDS)]
        print(f"{name}: F1 {mean(scores):.1f}, deviation {stdev(scores):.1f}, {min(scores):.1f} to {max(scores):.1f}")
    labels = parts[2][1]
    print(f"guessing: {guessing(labels):.1f}, on {len(labels):,} test windows")


if __name__ == "__main__":
    main()
