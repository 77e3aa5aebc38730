"""The Polars expression beside the raw decoder and `map_elements`, and the memory of long runs, all in one run."""

import os
import random
import sys
import tempfile
from pathlib import Path

import polars as pl

import textnorm
from benchmarks.measuring import MEGABYTE, TEXTNORM, corpora_parser, describe_machine, run, seconds

SINK = (
    "import sys, polars as pl, textnorm;"
    "pl.scan_parquet(sys.argv[1]).with_columns(pl.col('text').textnorm.normalize(lang='lt')).sink_parquet(sys.argv[2])"
)
SMALL_CHUNKS = "import polars; polars.Config.set_streaming_chunk_size(10_000);"


def throughput(lines: list[str]) -> None:
    stage = textnorm.load(lang="lt")
    texts = random.Random(0).choices(lines, k=500_000)
    frame, joined = pl.DataFrame({"text": texts}), "\n".join(texts).encode()
    blocks = [joined[start : start + (1 << 19)] for start in range(0, len(joined), 1 << 19)]
    expression = pl.col("text").textnorm.normalize(lang="lt")  # type: ignore[attr-defined]
    jobs = {
        "raw decoder": lambda: sum(len(stage.normalize_lines(block)[0]) for block in blocks),
        "expression, eager": lambda: frame.select(expression),
        "expression, streaming": lambda: frame.lazy().select(expression).collect(engine="streaming"),
        "map_elements": lambda: frame.select(pl.col("text").map_elements(stage, return_dtype=pl.String)),
    }
    rounds = [[seconds(job) for job in jobs.values()] for _ in range(5)]
    best = dict(zip(jobs, map(min, zip(*rounds, strict=True)), strict=True))
    for name, taken in best.items():
        shares = (
            f"{best['raw decoder'] / taken:.0%} of the raw decoder, {best['map_elements'] / taken:.1f} x map_elements"
        )
        print(f"{name}, one core: {len(joined) / MEGABYTE / taken:.0f} MB/s, {shares}")


def memory(lines: list[str], folder: Path) -> None:
    source, target = folder / "in.parquet", folder / "out.parquet"
    commands: dict[str, list[str | Path]] = {
        "command": [*TEXTNORM, "normalize", "--lang", "lt", source, "--column", "text", "-o", target],
        "expression into sink_parquet": [sys.executable, "-c", SINK, source, target],
        "the same, in chunks of 10,000 rows": [sys.executable, "-c", SMALL_CHUNKS + SINK, source, target],
    }
    runs = {}
    for millions in (2, 20):
        # Each row ends in its own number, so that Parquet cannot store the texts as a short dictionary.
        rows = pl.LazyFrame().select(id=pl.int_range(millions * 1_000_000))
        text = pl.col("id").mod(len(lines)).replace_strict(range(len(lines)), lines)
        rows.with_columns(text=pl.format("{} {}", text, pl.col("id") % 100_000)).sink_parquet(source)
        runs[millions] = {name: run(command) for name, command in commands.items()}
    for name in commands:
        short, long = runs[2][name], runs[20][name]
        peaks = f"{short.peak_megabytes:.0f} MB for 2 million rows, {long.peak_megabytes:.0f} MB for 20 million"
        print(
            f"{name}: {peaks} in {long.seconds:.0f} s, {long.peak_megabytes / short.peak_megabytes:.2f} x (target 1.3)"
        )


def main() -> None:
    news = corpora_parser(__doc__).parse_args().corpora / "text" / "ntrex" / "lt.txt"
    lines = news.read_text(encoding="utf-8").splitlines()
    print(describe_machine())
    with tempfile.TemporaryDirectory() as name:
        memory(lines, Path(name))
    for thread in Path("/proc/self/task").iterdir():
        os.sched_setaffinity(int(thread.name), {min(os.sched_getaffinity(0))})
    throughput(lines)


if __name__ == "__main__":
    main()
