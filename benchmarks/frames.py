"""The Polars expression beside the raw decoder and `map_elements`, and its peak memory beside Polars' own."""

import os
import random
import sys
import tempfile
from pathlib import Path

import polars as pl

import textnorm
from benchmarks.measuring import MEGABYTE, TEXTNORM, corpora_parser, describe_machine, run, seconds

SINK = (
    "import sys, polars as pl, textnorm; text = pl.col('text');"
    "pl.scan_parquet(sys.argv[1]).with_columns({}).sink_parquet(sys.argv[2])"
)
NORMALIZE = SINK.format("text.textnorm.normalize(lang='lt')")
MILLIONS = (2, 6, 20)  # Polars' queues are not yet full at the first size, so it takes three to tell growth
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
    scripts = {
        "control: scan into sink_parquet": SINK.format(""),
        "control: Polars' own str.replace_all": SINK.format("text.str.replace_all('a', 'aa', literal=True)"),
        "expression into sink_parquet": NORMALIZE,
        "the same, in chunks of 10,000 rows": SMALL_CHUNKS + NORMALIZE,
    }
    commands: dict[str, list[str | Path]] = {
        "command": [*TEXTNORM, "normalize", "--lang", "lt", source, "--column", "text", "-o", target],
        **{name: [sys.executable, "-c", script, source, target] for name, script in scripts.items()},
    }
    peaks: dict[str, list[float]] = {name: [] for name in commands}
    for millions in MILLIONS:
        # Each row ends in its own number, so that Parquet cannot store the texts as a short dictionary.
        rows = pl.LazyFrame().select(id=pl.int_range(millions * 1_000_000))
        text = pl.col("id").mod(len(lines)).replace_strict(range(len(lines)), lines)
        rows.with_columns(text=pl.format("{} {}", text, pl.col("id") % 100_000)).sink_parquet(source)
        for name, command in commands.items():
            peaks[name].append(run(command).peak_megabytes)
    print(f"peak memory in MB for {', '.join(map(str, MILLIONS))} million rows, and the last over each other")
    for name, own in peaks.items():
        ratios = ", ".join(f"{own[-1] / peak:.2f} x" for peak in own[:-1])
        print(f"{name}: {', '.join(f'{peak:.0f}' for peak in own)}; {ratios}")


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
