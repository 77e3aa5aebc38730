"""Timing and peak memory of calls and commands. Linux only."""

import argparse
import os
import platform
import subprocess
import sys
import time
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import NamedTuple, TypeVar

TEXTNORM = [sys.executable, "-m", "textnorm"]
MEGABYTE = 1_000_000
_Result = TypeVar("_Result")


class Run(NamedTuple):
    seconds: float
    peak_megabytes: float
    cpu_seconds: float = 0


def corpora_parser(description: str | None) -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(description=description)
    given = os.environ.get("TEXTNORM_CORPORA")
    parser.add_argument("--corpora", type=Path, default=given, required=not given, help="default: $TEXTNORM_CORPORA")
    return parser


def describe_machine() -> str:
    models = [
        line.split(":")[1].strip() for line in Path("/proc/cpuinfo").read_text().splitlines() if "model name" in line
    ]
    return f"{models[0] if models else platform.machine()}, {os.cpu_count()} cores, Python {platform.python_version()}"


def timed(call: Callable[[], _Result]) -> tuple[float, _Result]:
    started = time.perf_counter()
    result = call()
    return time.perf_counter() - started, result


def seconds(call: Callable[[], object]) -> float:
    return timed(call)[0]


def run(command: Sequence[str | Path], *, cores: int | None = None) -> Run:
    """Runs a command on some of the cores, and throws its output away."""
    allowed = ",".join(map(str, sorted(os.sched_getaffinity(0))[:cores]))
    # A child's peak starts at the size of its parent, so a small Python stands between.
    launcher = (
        "import os, subprocess, sys, time; started = time.perf_counter();"
        "child = subprocess.Popen(sys.argv[1:], stdout=subprocess.DEVNULL); _, status, usage = os.wait4(child.pid, 0);"
        "print(time.perf_counter() - started, usage.ru_maxrss, usage.ru_utime + usage.ru_stime);"
        "sys.exit(status != 0)"
    )
    done = subprocess.run(
        ["taskset", "-c", allowed, sys.executable, "-S", "-c", launcher, *map(str, command)],
        capture_output=True,
        text=True,
    )
    if done.returncode:
        sys.exit(f"{' '.join(map(str, command))} failed:\n{done.stderr}")
    elapsed, kilobytes, cpu_seconds = map(float, done.stdout.split())
    return Run(elapsed, kilobytes * 1024 / MEGABYTE, cpu_seconds)


def fastest(*jobs: Callable[[], Run], rounds: int) -> list[Run]:
    """Each job's best run. The jobs take turns, so a slow spell of the machine hits them alike."""
    results = [[job() for job in jobs] for _ in range(rounds)]
    return [min(runs) for runs in zip(*results, strict=True)]
