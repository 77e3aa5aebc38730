"""The command on CSV and JSON Lines, beside Polars' scan, our expression and sink. And grouped quantiles."""

import sys
import tempfile
from functools import partial
from pathlib import Path

import numpy as np
import polars as pl

from benchmarks.measuring import TEXTNORM, corpora_parser, describe_machine, fastest, run, seconds
from textnorm.numeric import Quantile, Robust

SINK = (
    "import sys, polars as pl, textnorm; source, target, form, lang = sys.argv[1:];"
    "frame = getattr(pl, 'scan_' + form)(source).with_columns(pl.col('text').textnorm.normalize(lang=lang));"
    "getattr(frame, 'sink_' + form)(target)"
)


def table(texts: list[str], rows: int) -> pl.LazyFrame:
    text = pl.col("id").mod(len(texts)).replace_strict(range(len(texts)), texts)
    return pl.LazyFrame().select(id=pl.int_range(rows)).with_columns(text=text, x=pl.col("id") % 1000 / 8)


def files(name: str, texts: list[str], lang: str, folder: Path) -> None:
    for suffix, form in ("csv", "csv"), ("jsonl", "ndjson"):
        source, target = folder / f"in.{suffix}", folder / f"out.{suffix}"
        command: list[str | Path] = [*TEXTNORM, "normalize", "-l", lang, source, "-c", "text", "-o", target]
        getattr(table(texts, 1_000_000), f"sink_{form}")(source)
        theirs = partial(run, [sys.executable, "-c", SINK, source, target, form, lang])
        ours, polars = fastest(partial(run, command), theirs, rounds=3)
        getattr(table(texts, 5_000_000), f"sink_{form}")(source)
        print(
            f"{name}, {suffix}: {ours.seconds:.1f} s, {ours.seconds / polars.seconds:.2f} x Polars (target 1.5); "
            f"{ours.peak_megabytes:.0f} MB, and {run(command).peak_megabytes:.0f} MB at five times the rows"
        )


def quantiles(rows: int) -> None:
    random = np.random.default_rng(0)
    frame = pl.DataFrame({"g": random.permutation(rows) % 100_000, "x": random.normal(size=rows)})
    shares = [pl.col("x").quantile(share, "linear").alias(str(share)) for share in (0.25, 0.5, 0.75)]
    jobs = {
        "Polars": lambda: frame.group_by("g").agg(shares),
        "Robust": lambda: Robust(by="g").fit(frame),
        "Quantile": lambda: Quantile(by="g").fit(frame),
    }
    rounds = [[seconds(job) for job in jobs.values()] for _ in range(9)]
    best = dict(zip(jobs, map(min, zip(*rounds, strict=True)), strict=True))
    results = (f"{name} {taken:.3f} s, {taken / best['Polars']:.1f} x" for name, taken in best.items())
    print(f"{rows:,} rows in 100,000 groups (target 5 x): {'; '.join(results)}")


def main() -> None:
    news = corpora_parser(__doc__).parse_args().corpora / "text" / "ntrex" / "lt.txt"
    print(describe_machine())
    quantiles(1_000_000)
    with tempfile.TemporaryDirectory() as name:
        files("short rows", [f"I have {number} cats, and a dog" for number in range(1000)], "en", Path(name))
        files("news", news.read_text(encoding="utf-8").splitlines(), "lt", Path(name))


if __name__ == "__main__":
    main()
