"""A slow stage on one Parquet file, with one Ray worker and with one for each core. Ray's start is not counted."""

import tempfile
import time
from functools import partial
from pathlib import Path
from unittest import mock

import polars as pl

from benchmarks.measuring import describe_machine, seconds
from textnorm import Pipeline, Step
from textnorm.pipeline import on_ray

ROWS, SECONDS_A_ROW = 3200, 0.01


def main() -> None:
    def computing(text: str) -> str:
        end = time.thread_time() + SECONDS_A_ROW
        while time.thread_time() < end:
            pass
        return text

    print(describe_machine())
    with tempfile.TemporaryDirectory() as name, on_ray.connected(None):
        source, target = Path(name, "in.parquet"), Path(name, "out.parquet")
        pl.DataFrame({"text": map(str, range(ROWS))}).write_parquet(source, row_group_size=ROWS // 16)
        job = partial(Pipeline([Step(computing, "text")]).run, source, target, engine="ray")
        many = min(seconds(job) for _ in range(3))
        with mock.patch.object(on_ray, "worker_resources", return_value=({}, 1)):
            one = seconds(job)
    # A busy machine slows the single worker too, which would flatter the ratio. The stage's CPU time cannot.
    least = ROWS * SECONDS_A_ROW
    print(f"all workers: {many:.1f} s for {least:.0f} s of CPU time, {least / many:.2f} x (target 1.7 on two cores)")
    print(f"one worker: {one:.1f} s, {one / many:.2f} x")


if __name__ == "__main__":
    main()
