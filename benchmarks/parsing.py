"""`parse` beside dateparser and price-parser on distinct cells, and its memory at three sizes."""

import random
import sys
import tempfile
from collections.abc import Callable
from datetime import date, timedelta
from functools import partial
from pathlib import Path

import dateparser
import polars as pl
from price_parser import Price

import textnorm  # noqa: F401 - it registers the namespace
from benchmarks.measuring import describe_machine, run, seconds

_CELLS, _ROUNDS = 1_000_000, 5
_DATES = ("%d %B %Y", "%B %d, %Y", "%m/%d/%Y", "%Y-%m-%d", "%b %d %Y")
_PRICES = ("${:,.2f}", "€{:.2f}", "{:,.2f} USD", "£{:,.2f}", "EUR {:.2f}")
_SINK = """import polars as pl, sys, textnorm
pl.scan_parquet(sys.argv[1]).select(pl.col("a").textnorm.parse("money", lang="en")).sink_parquet(sys.argv[2])"""


def dates(count: int) -> list[str]:
    days = (date(1500, 1, 1) + timedelta(number) for number in range(count // len(_DATES)))
    return [day.strftime(layout) for day in days for layout in _DATES]


def prices(count: int) -> list[str]:
    return [_PRICES[number % len(_PRICES)].format(number / 100) for number in range(count)]


def compare(kind: str, cells: list[str], peer: Callable[[str], object], sample: int) -> None:
    random.Random(0).shuffle(cells)
    frame, some = pl.LazyFrame({"a": cells}), cells[:sample]
    query = frame.select(pl.col("a").textnorm.parse(kind, lang="en"))  # type: ignore[attr-defined]
    peer(some[0])
    jobs = partial(query.collect, engine="streaming"), lambda: list(map(peer, some))
    rounds = [[seconds(job) for job in jobs] for _ in range(_ROUNDS)]
    ours, theirs = (min(each[side] for each in rounds) / count for side, count in enumerate((len(cells), sample)))
    print(f"{kind}: {1e-6 / ours:.1f} million cells a second, the peer {1 / theirs:,.0f}: {theirs / ours:,.0f} times")


def memory(count: int) -> None:
    with tempfile.TemporaryDirectory() as folder:
        source = Path(folder) / "prices.parquet"
        cells = pl.format("${}.{}", pl.col("a") // 100, pl.col("a") % 90 + 10)
        pl.LazyFrame().select(a=pl.int_range(count)).select(a=cells).sink_parquet(source, row_group_size=100_000)
        used = run([sys.executable, "-c", _SINK, str(source), str(source.with_name("out.parquet"))])
        print(f"{count:,} cells into Parquet: {used}")


def main() -> None:
    print(describe_machine())
    compare("date", dates(_CELLS), partial(dateparser.parse, languages=["en"]), 1000)
    compare("money", prices(_CELLS), Price.fromstring, 100_000)
    for count in _CELLS, 10 * _CELLS, 100 * _CELLS:
        memory(count)


if __name__ == "__main__":
    main()
