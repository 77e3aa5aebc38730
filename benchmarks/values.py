"""Checks that values survive the spoken task and then the written task. Exits with 1 if any does not."""

import argparse
import sys
from collections.abc import Iterator
from itertools import islice

import textnorm
from benchmarks.value_cases import Case, cases, keeps_value
from benchmarks.value_styles import STYLES

_BATCH = 10_000


def changed(lang: str, count: int, seed: int = 0, separators: str = "off") -> Iterator[tuple[Case, str, str]]:
    """Yields each case whose value does not come back in digits, with its spoken and its written form."""
    spoken = textnorm.load(lang)
    written = textnorm.load(lang, "written", options={"smallest": 0, "separators": separators})
    drawn = cases(lang, count, seed)
    while batch := list(islice(drawn, _BATCH)):
        said = spoken.batch([case.text for case in batch])
        for case, words, back in zip(batch, said, written.batch(said), strict=True):
            if any(map(str.isdigit, words)) or not keeps_value(lang, case, back):
                yield case, words, back


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--cases", type=int, default=1_000_000, help="for each language; default: %(default)s")
    parser.add_argument("--lang", choices=STYLES, nargs="+", default=list(STYLES))
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--show", type=int, default=10, help="how many failures to print for each language")
    arguments = parser.parse_args()
    total = 0
    for lang in arguments.lang:
        half = arguments.cases // 2
        failures = [
            *changed(lang, half, 2 * arguments.seed),
            *changed(lang, arguments.cases - half, 2 * arguments.seed + 1, "on"),
        ]
        print(f"{lang}: {len(failures):,} of {arguments.cases:,} cases changed", flush=True)
        for case, words, back in failures[: arguments.show]:
            print(f"  {case.text} -> {words} -> {back}")
        total += len(failures)
    sys.exit(total > 0)


if __name__ == "__main__":
    main()
