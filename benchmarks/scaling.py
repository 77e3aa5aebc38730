"""A z-score of 20 million rows by 10 columns, from Parquet to Parquet, beside pandas with scikit-learn."""

import argparse
import sys
import tempfile
from pathlib import Path

import numpy as np
import pandas as pd
import polars as pl

from benchmarks.measuring import TEXTNORM, Run, describe_machine, fastest, run

_COLUMNS = [f"x{number}" for number in range(10)]
_PEER = """
import sys, pandas, sklearn.preprocessing
frame = pandas.read_parquet(sys.argv[1])
sklearn.preprocessing.StandardScaler().set_output(transform="pandas").fit_transform(frame).to_parquet(sys.argv[2])
"""


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rows", type=int, default=20_000_000)
    rows, rng = parser.parse_args().rows, np.random.default_rng(0)
    print(describe_machine())
    with tempfile.TemporaryDirectory() as folder:
        data, toml, fitted, ours, theirs = (
            Path(folder) / name for name in ("in.parquet", "p.toml", "fitted", "ours.parquet", "theirs.parquet")
        )
        pl.DataFrame({name: rng.normal(100, 9, rows) for name in _COLUMNS}).write_parquet(data)
        toml.write_text(f'[[step]]\nstage = "zscore"\ncolumns = {_COLUMNS}\n')

        def fit_and_run() -> Run:
            runs = run([*TEXTNORM, "fit", toml, data, "-o", fitted]), run([*TEXTNORM, "run", fitted, data, "-o", ours])
            return Run(sum(each.seconds for each in runs), max(each.peak_megabytes for each in runs))

        own, peer = fastest(fit_and_run, lambda: run([sys.executable, "-c", _PEER, data, theirs]), rounds=2)
        gap = max(
            np.abs(pd.read_parquet(ours, columns=[name]) - pd.read_parquet(theirs, columns=[name])).max().item()
            for name in _COLUMNS
        )
    for name, each in ("textnorm", own), ("pandas with scikit-learn", peer):
        print(f"{name}: {each.seconds:.1f} s, {each.peak_megabytes:,.0f} MB")
    print(
        f"{peer.seconds / own.seconds:.1f} times as fast, in {own.peak_megabytes / peer.peak_megabytes:.0%} the memory"
    )
    print(f"the results differ by at most {gap:.0e}")


if __name__ == "__main__":
    main()
