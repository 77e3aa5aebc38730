"""Four normalizations in front of one small classifier of a series' next move, on data whose scale drifts."""

from collections.abc import Callable
from itertools import pairwise
from pathlib import Path
from statistics import mean, stdev

import numpy as np
import polars as pl
import torch

from benchmarks.classifying import LAYERS, SEEDS, Windows, guessing, score
from benchmarks.measuring import corpora_parser
from textnorm.numeric import ZScore
from textnorm.numeric.layers import WindowDataset

_LOOKBACK, _HORIZON, _STRIDE = 24, 6, 3
_SERIES = 12


def ett(corpora: Path) -> pl.DataFrame:
    """The oil temperature of ETTh2 comes first. Its level falls over the two years."""
    frame = pl.read_csv(corpora / "numeric/ett/ETTh2.csv").drop("date")
    return frame.select("OT", pl.exclude("OT"), series=0)


def shifted(corpora: Path) -> pl.DataFrame:
    """The same, times a factor that grows from 1 to 100 at a steady rate."""
    frame = ett(corpora)
    return frame.with_columns(pl.exclude("series") * pl.lit(pl.Series(np.geomspace(1, 100, len(frame)))))


def levels(corpora: Path) -> pl.DataFrame:
    """Twelve stretches of the same data as series of their own, at levels from 1 to 10,000 times the original."""
    frame, factors = ett(corpora), np.random.default_rng(0).permutation(np.geomspace(1, 10_000, _SERIES))
    parts = (frame.slice(number * len(frame) // _SERIES, len(frame) // _SERIES) for number in range(_SERIES))
    return pl.concat(part.with_columns(pl.exclude("series") * factors[n], series=n) for n, part in enumerate(parts))


def splits(frame: pl.DataFrame, *, scaled: bool) -> list[Windows]:
    """Each series is cut by time at 60% and 70%. The label says whether the next six hours are higher on average."""
    features = frame.drop("series").columns
    move = pl.col("OT").rolling_mean(_HORIZON).shift(-_HORIZON) - pl.col("OT")
    place = pl.int_range(pl.len()) + _HORIZON
    frame = frame.with_columns(
        label=(move > 0).cast(pl.Int64).over("series"),
        start=(pl.int_range(pl.len()) / pl.len()).over("series"),
        end=(place / pl.len()).over("series"),
    )
    parts = [frame.filter(pl.col("start") >= low, pl.col("end") < high) for low, high in pairwise([0, 0.6, 0.7, 1])]
    parts = list(map(ZScore().fit(parts[0], features).transform, parts)) if scaled else parts
    sets = (
        WindowDataset(each, features, lookback=_LOOKBACK, label="label", by="series", stride=_STRIDE) for each in parts
    )
    return [tuple(next(iter(torch.utils.data.DataLoader(each, len(each))))) for each in sets]


def main() -> None:
    corpora = corpora_parser(__doc__).parse_args().corpora
    sets: list[Callable[[Path], pl.DataFrame]] = [ett, shifted, levels]
    print(f"| data | guessing | {' | '.join(LAYERS)} |")
    for make in sets:
        cells = []
        for name, layer in LAYERS.items():
            parts = splits(make(corpora), scaled=name == "z-score")
            scores = [score(layer, parts, seed) for seed in range(SEEDS)]
            cells.append(f"{mean(scores):.1f} ± {stdev(scores):.1f}")
        print(f"| {make.__name__} | {guessing(parts[2][1]):.1f} | {' | '.join(cells)} |", flush=True)


if __name__ == "__main__":
    main()
