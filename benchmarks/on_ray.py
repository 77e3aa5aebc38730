"""A slow stage on one Parquet file, with one Ray worker and with one for each core. Ray's start is not counted."""

import tempfile
import time
from pathlib import Path
from unittest import mock

import polars as pl

from benchmarks.measuring import describe_machine, seconds
from textnorm import Pipeline, Step
from textnorm.pipeline import on_ray

ROWS, SECONDS_A_ROW = 4000, 0.01


def main() -> None:
    def slow(text: str) -> str:
        end = time.thread_time() + SECONDS_A_ROW
        while time.thread_time() < end:
            pass
        return text

    print(describe_machine())
    pipeline = Pipeline([Step(slow, "text")])
    with tempfile.TemporaryDirectory() as name, on_ray.connected(None):
        source, target = Path(name, "in.parquet"), Path(name, "out.parquet")
        pl.DataFrame({"text": map(str, range(ROWS))}).write_parquet(source, row_group_size=ROWS // 16)
        many = seconds(lambda: pipeline.run(source, target, engine="ray"))
        with mock.patch.object(on_ray, "worker_resources", return_value=({}, 1)):
            one = seconds(lambda: pipeline.run(source, target, engine="ray"))
    print(f"one worker {one:.1f} s, all workers {many:.1f} s: {one / many:.2f} x (target 1.7 on two cores)")


if __name__ == "__main__":
    main()
