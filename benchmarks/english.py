"""English spoken form beside wetext and NeMo: the same lines, on one core, in one run."""

import os
import random
import tempfile
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context

import textnorm
from benchmarks.measuring import MEGABYTE, corpora_parser, describe_machine, seconds

_NEMO_EVERY = 5  # it would take minutes on all the lines


def dense_lines(count: int) -> list[str]:
    rng = random.Random(0)
    return [
        f"On {rng.randint(1, 12)}/{rng.randint(1, 28)}/{rng.randint(1950, 2030)} at {rng.randint(1, 12)}:"
        f"{rng.randint(10, 59)} pm, {rng.randrange(10**6):,} people paid ${rng.randrange(10**5) / 100:.2f} for "
        f"{rng.randrange(1000) / 10} kg, up {rng.randrange(100)}%."
        for _ in range(count)
    ]


def speed(normalize: Callable[[str], str], lines: list[str]) -> float:
    """Megabytes a second. A line on which a peer raises counts as done."""

    def each_line() -> None:
        for line in lines:
            try:
                normalize(line)
            except AssertionError:
                continue

    return size(lines) / seconds(each_line)


def size(lines: list[str]) -> float:
    return sum(len(line.encode()) for line in lines) / MEGABYTE


def peer_speeds(peer: str, texts: list[list[str]]) -> list[float]:
    if peer == "wetext":
        from wetext import Normalizer as Wetext

        return [speed(Wetext(lang="en", operator="tn").normalize, lines) for lines in texts]
    from nemo_text_processing.text_normalization.normalize import Normalizer as Nemo

    with tempfile.TemporaryDirectory() as cache:
        nemo = Nemo(input_case="cased", lang="en", cache_dir=cache).normalize
    return [speed(nemo, lines[::_NEMO_EVERY]) for lines in texts]


def main() -> None:
    news = (corpora_parser(__doc__).parse_args().corpora / "text/ntrex/en.txt").read_text("utf-8").splitlines()
    os.sched_setaffinity(0, {min(os.sched_getaffinity(0))})
    print(describe_machine())
    texts, ours = {"news": news, "digit-dense": dense_lines(200)}, textnorm.load(lang="en")
    # A process each, because wetext runs five times slower in one where NeMo has built its grammars.
    with ProcessPoolExecutor(1, get_context("spawn"), max_tasks_per_child=1) as pool:
        speeds = {peer: pool.submit(peer_speeds, peer, list(texts.values())).result() for peer in ("NeMo", "wetext")}
    for number, (name, lines) in enumerate(texts.items()):
        peers = {peer: rates[number] for peer, rates in speeds.items()}
        print(f"{name}: " + ", ".join(f"{peer} {rate:.4f} MB/s" for peer, rate in peers.items()))
        ways = {
            "a call a line, first pass": speed(ours, lines),
            "batch, best of 5": size(lines) / min(seconds(lambda: ours.batch(lines)) for _ in range(5)),  # noqa: B023
        }
        for way, rate in ways.items():
            print(f"  {way}: {rate:.1f} MB/s, " + ", ".join(f"{rate / each:,.0f} x {n}" for n, each in peers.items()))


if __name__ == "__main__":
    main()
