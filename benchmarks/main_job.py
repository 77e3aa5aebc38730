"""`textnorm normalize --lang lt` beside wetext, NeMo and a plain copy, all in one run."""

import compileall
import random
import re
import sys
import tempfile
from functools import partial
from pathlib import Path

import textnorm
from benchmarks.measuring import MEGABYTE, TEXTNORM, corpora_parser, describe_machine, fastest, run, seconds

NORMALIZE = [*TEXTNORM, "normalize", "--lang", "lt"]
NEMO = (
    "import sys; from nemo_text_processing.text_normalization.normalize import Normalizer;"
    "print(Normalizer(input_case='cased', lang='en', cache_dir=sys.argv[1]).normalize('It is 5 km away.'))"
)


def write_news(path: Path, lines: list[str], size: int, separator: str = "\n") -> int:
    """Shuffled copies of the news, each with other last digits, so that repetition helps little. Counts lines."""
    rng = random.Random(0)
    count = 0
    with path.open("wb") as stream:
        while stream.tell() < size:
            text = separator.join(rng.sample(lines, len(lines))) + separator
            stream.write(re.sub(r"[0-9](?![0-9])", lambda _: str(rng.randrange(10)), text).encode())
            count += len(lines)
    return count


def throughput(folder: Path, lithuanian: list[str], english: list[str]) -> None:
    from wetext import Normalizer

    peer = Normalizer(lang="en", operator="tn")
    peer.normalize("It is 5 km away.")
    failures = []

    def peer_pass() -> None:
        for line in english:
            try:
                peer.normalize(line)
            except AssertionError:
                failures.append(line)

    peer_rate = len(english) / seconds(peer_pass)
    print(f"wetext, English news: {peer_rate:,.0f} lines/s; it raised on {len(failures)} lines, which count as done")

    stage = textnorm.load(lang="lt")
    rate = len(lithuanian) / seconds(lambda: [stage(line) for line in lithuanian])
    print(f"Python, a call a line, first pass: {rate:,.0f} lines/s, {rate / peer_rate:,.0f} x wetext (target 500)")

    small, large = folder / "small.txt", folder / "large.txt"
    write_news(small, lithuanian, 100 * MEGABYTE)
    count = write_news(large, lithuanian, 1000 * MEGABYTE)
    one, two, copy, short = fastest(
        partial(run, [*NORMALIZE, large], cores=1),
        partial(run, [*NORMALIZE, large], cores=2),
        partial(run, ["cat", large], cores=1),
        partial(run, [*NORMALIZE, small], cores=2),
        rounds=3,
    )
    rate, megabytes = count / one.seconds, large.stat().st_size / MEGABYTE
    print(f"command, 1 GB, one core: {rate:,.0f} lines/s, {megabytes / one.seconds:.0f} MB/s", end=", ")
    print(f"{rate / peer_rate:,.0f} x wetext (target 500)")
    print(f"command, 1 GB, two cores: {one.seconds / two.seconds:.2f} x one core (target 1.7)")
    print(f"peak memory, two cores: {short.peak_megabytes:.0f} MB for 100 MB, {two.peak_megabytes:.0f} MB for 1 GB")
    print(f"one core takes {one.seconds / copy.seconds:.0f} x as long as cat, both to /dev/null")
    written, copied = fastest(
        partial(run, [*NORMALIZE, large, "-o", folder / "out"], cores=2),
        partial(run, ["dd", f"if={large}", f"of={folder / 'out'}", "bs=1M", "conv=fsync"], cores=2),
        rounds=2,
    )
    print(f"two cores take {written.seconds / copied.seconds:.1f} x as long as dd, both to a synced file")


def start_up(folder: Path) -> float:
    # As pip does on installing, and has done for NeMo
    compileall.compile_dir(Path(textnorm.__file__).parent, quiet=1)
    line = folder / "line.txt"
    line.write_text("Iki ten 5 km.\n", encoding="utf-8")
    nemo = partial(run, [sys.executable, "-c", NEMO, folder / "nemo"])
    nemo()  # compiles and caches its grammars
    ours, theirs = fastest(partial(run, [*NORMALIZE, line]), nemo, rounds=7)
    share = ours.seconds / theirs.seconds
    print(f"start-up: {ours.seconds:.2f} s, {share:.2f} of NeMo's warm {theirs.seconds:.2f} s (target 0.33)")
    return ours.seconds


def one_long_line(folder: Path, lithuanian: list[str], start_up_seconds: float) -> None:
    for name, lines in ("news", lithuanian), ("dates", ["2013-01-04"] * 1000):
        costs = []
        for megabytes in (5, 50):
            write_news(folder / "line.txt", lines, megabytes * MEGABYTE, separator=" ")
            (best,) = fastest(partial(run, [*NORMALIZE, folder / "line.txt"], cores=1), rounds=3)
            costs.append(f"{(best.seconds - start_up_seconds) / megabytes * 1000:.0f} ms/MB at {megabytes} MB")
        print(f"one line of {name}, less start-up: {', '.join(costs)}")


def main() -> None:
    news = corpora_parser(__doc__).parse_args().corpora / "text" / "ntrex"
    lithuanian, english = ((news / f"{code}.txt").read_text(encoding="utf-8").splitlines() for code in ("lt", "en"))
    print(describe_machine())
    with tempfile.TemporaryDirectory() as name:
        throughput(Path(name), lithuanian, english)
        one_long_line(Path(name), lithuanian, start_up(Path(name)))


if __name__ == "__main__":
    main()
