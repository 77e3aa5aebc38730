"""Four normalizations in front of one small classifier of the next move of a Bitcoin order book's mid price."""

from collections.abc import Callable
from itertools import pairwise
from statistics import mean, stdev

import polars as pl
import torch
from sklearn.metrics import f1_score
from torch import Tensor, nn

from benchmarks.measuring import corpora_parser
from textnorm.numeric import ZScore
from textnorm.numeric.layers import DAIN, BiN, RevIN, WindowDataset, parameter_groups

_LOOKBACK, _HORIZON, _CHANNELS = 15, 10, 40
_SEEDS, _EPOCHS, _RATE, _BATCH = 5, 15, 1e-3, 128
Windows = tuple[Tensor, Tensor]


class _Forward(RevIN):
    """A classifier has nothing to invert."""

    def forward(self, x: Tensor) -> Tensor:  # type: ignore[override]
        return super().forward(x)[0]


_LAYERS: dict[str, Callable[[], nn.Module]] = {
    "z-score": nn.Identity,
    "RevIN": lambda: _Forward(_CHANNELS),
    "DAIN": lambda: DAIN(_CHANNELS),
    "BiN": lambda: BiN(_CHANNELS, _LOOKBACK),
}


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


def score(layer: Callable[[], nn.Module], parts: list[Windows], seed: int) -> float:
    """Macro F1 on test, at the epoch that was best on validation."""
    torch.manual_seed(seed)
    classifier = nn.Sequential(
        nn.Flatten(), nn.Linear(_LOOKBACK * _CHANNELS, 64), nn.ReLU(), nn.Dropout(), nn.Linear(64, 3)
    )
    model, (inputs, labels) = nn.Sequential(layer(), classifier), parts[0]
    optimizer, scores = torch.optim.Adam(parameter_groups(model, _RATE)), []
    for _ in range(_EPOCHS):
        for batch in torch.split(torch.randperm(len(inputs)), _BATCH):
            optimizer.zero_grad()
            nn.functional.cross_entropy(model.train()(inputs[batch]), labels[batch]).backward()  # type: ignore[no-untyped-call]
            optimizer.step()
        with torch.no_grad():
            scores.append([100 * f1_score(y, model.eval()(x).argmax(1), average="macro") for x, y in parts[1:]])
    return float(max(scores, key=lambda pair: pair[0])[1])


def main() -> None:
    book = pl.read_csv(corpora_parser(__doc__).parse_args().corpora / "numeric/order-book/btcusd_2015-05-01_l10.csv")
    for name, layer in _LAYERS.items():
        parts = splits(book, scaled=name == "z-score")
        scores = [score(layer, parts, seed) for seed in range(_SEEDS)]
        print(f"{name}: F1 {mean(scores):.1f}, deviation {stdev(scores):.1f}, {min(scores):.1f} to {max(scores):.1f}")
    labels = parts[2][1]
    guessed = f1_score(
        labels, torch.randint(3, labels.shape, generator=torch.Generator().manual_seed(0)), average="macro"
    )
    print(f"guessing: {100 * guessed:.1f}, on {len(labels):,} test windows")


if __name__ == "__main__":
    main()
