"""A ridge forecaster on the ETT data, with and without instance normalization.

    python examples/forecast.py ETTh2.csv [PLOT.png]

The data is by Zhou et al. (2021): github.com/zhouhaoyi/ETDataset. The plot needs matplotlib.
"""

import sys

import numpy as np
import polars as pl
from numpy.lib.stride_tricks import sliding_window_view
from numpy.typing import NDArray

from textnorm.numeric import InstanceNorm, ZScore

Floats = NDArray[np.float64]
LOOKBACK, HORIZON = 336, 96
TRAIN_END, TEST_START, TEST_END = 8640, 11520, 14400  # the usual split


def windows(rows: Floats) -> tuple[Floats, Floats]:
    """Every channel's windows, as (windows, time): the past, and what followed it."""
    both = sliding_window_view(rows, LOOKBACK + HORIZON, axis=0).reshape(-1, LOOKBACK + HORIZON)
    return both[:, :LOOKBACK], both[:, LOOKBACK:]


def ridge(past: Floats, future: Floats, weights: Floats, new: Floats) -> Floats:
    inputs = np.column_stack([past, np.ones(len(past))])
    weighted = inputs * weights
    solution = np.linalg.solve(weighted.T @ inputs + np.diag([1] * LOOKBACK + [0]), weighted.T @ future)
    return np.asarray(new @ solution[:-1] + solution[-1])


def main(data: str, plot: str = "") -> None:
    frame = pl.read_csv(data).drop("date")
    rows = ZScore().fit(frame[:TRAIN_END]).transform(frame).to_numpy()
    past, future = windows(rows[:TRAIN_END])
    test_past, test_future = windows(rows[TEST_START - LOOKBACK : TEST_END])
    forecasts = {"z-score": ridge(past, future, np.ones((len(past), 1)), test_past)}

    normalized, statistics = InstanceNorm().normalize(past)
    test_normalized, test_statistics = InstanceNorm().normalize(test_past)
    # With these weights, the loss is the one after the inverse. Without them, nearly flat windows would rule it.
    forecast = ridge(normalized, statistics.normalize(future), statistics.scale**2, test_normalized)
    forecasts["instance normalization"] = test_statistics.restore(forecast)

    errors = {name: (each - test_future) ** 2 for name, each in forecasts.items()}
    for name, squares in errors.items():
        print(f"{name}: MSE {squares.mean():.4f}")
    if plot:
        draw(test_past[-1], test_future[-1], forecasts, errors, plot)


def draw(past: Floats, future: Floats, forecasts: dict[str, Floats], errors: dict[str, Floats], path: str) -> None:
    from matplotlib.figure import Figure

    figure = Figure((10, 3.5), layout="constrained")
    one, every = figure.subplots(1, 2)
    one.plot(range(1 - LOOKBACK, HORIZON + 1), np.append(past, future), color="gray", linewidth=1, label="measured")
    for name, forecast in forecasts.items():
        one.plot(range(1, HORIZON + 1), forecast[-1], label=name)
        every.plot(range(1, HORIZON + 1), errors[name].mean(axis=0), label=name)
    one.set(title="The last test window", xlabel="hours ahead", ylabel="oil temperature, as a z-score")
    every.set(title="All test windows and channels", xlabel="hours ahead", ylabel="mean squared error")
    one.legend()
    figure.savefig(path)


if __name__ == "__main__":
    if len(sys.argv) not in (2, 3):
        sys.exit(__doc__)
    main(*sys.argv[1:])
