"""A pipeline over many files, here or on Ray, resuming where an earlier run stopped."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from typing import Any

import polars as pl

from textnorm.core.errors import SettingError, unknown
from textnorm.core.stage import FittedStage
from textnorm.core.summary import Summary
from textnorm.io.lines import STANDARD_STREAM
from textnorm.io.output import make_folder, remove_leftovers
from textnorm.io.parallel import default_threads
from textnorm.io.paths import expand, is_folder, mirrored
from textnorm.io.tables import ReadOptions, open_table
from textnorm.pipeline import resume
from textnorm.pipeline.batches import BatchRunner
from textnorm.pipeline.one_file import summarize_file, transform_file
from textnorm.pipeline.pipeline import Pipeline, Summarize
from textnorm.pipeline.step import Step

_Map = Callable[[Callable[[Any], Any], Sequence[Any]], Iterable[Any]]


def run_files(
    pipeline: Pipeline,
    patterns: Sequence[str],
    output: str,
    reading: ReadOptions,
    *,
    on_error: str = "stop",
    engine: str = "local",
    address: str | None = None,
    threads: int | None = None,
    on_rows: Callable[[int], None] = lambda count: None,
) -> Summary:
    if on_error not in ("stop", "reject"):
        raise unknown("--on-error", on_error, ("stop", "reject"))
    if Path(output) == STANDARD_STREAM and (on_error == "reject" or engine == "ray"):
        raise SettingError("rejected rows and Ray need an output file or folder. Name one with -o.")
    into_folder = is_folder(output, patterns)
    sources = expand(patterns, leave_out=Path(output) if into_folder else None)
    pairs = mirrored(sources, patterns, Path(output)) if into_folder else [(sources[0], Path(output))]
    fingerprint = (
        resume.fingerprint(pipeline.steps, reading, on_error) if into_folder and not pipeline._is_ordered else None
    )
    earlier = {source: resume.finished(source, target, fingerprint) for source, target in pairs}
    total = sum(filter(None, earlier.values()), Summary())
    pending = [(source, target) for source, target in pairs if earlier[source] is None]

    options: dict[str, Any] = {"rejects": on_error == "reject"}
    if engine == "ray":
        pending = [(source.absolute(), target.absolute()) for source, target in pending]
    else:
        options |= {
            "threads": threads or default_threads(),
            "on_rows": on_rows,
            "runner": BatchRunner(pipeline.steps, pipeline._numbers),
        }
    with _engine(engine, address, pipeline, sources) as map_items:
        for summary in map_items(partial(_run_one, pipeline, reading, into_folder, fingerprint, options), pending):
            total += summary
            if engine == "ray":
                on_rows(summary.rows)
    return total


def _run_one(
    pipeline: Pipeline,
    reading: ReadOptions,
    into_folder: bool,
    fingerprint: str | None,
    options: dict[str, Any],
    pair: tuple[Path, Path],
) -> Summary:
    source, target = pair
    remove_leftovers(target)
    if not into_folder:
        return transform_file(pipeline, source, target, reading, **options)
    make_folder(target.parent)
    identity = resume.identity(source)
    summary = transform_file(pipeline, source, target, reading, **options)
    resume.remember(identity, target, fingerprint, summary)
    return summary


def fit_files(
    pipeline: Pipeline,
    patterns: Sequence[str],
    reading: ReadOptions,
    engine: str,
    address: str | None,
    on_rows: Callable[[int], None],
    *,
    keep: bool,
) -> Pipeline:
    sources = expand(patterns)
    if STANDARD_STREAM in sources:
        raise SettingError("fitting may read its input several times, so it needs files, not standard input.")
    # Even a pipeline with nothing to fit is checked against the data.
    with open_table(sources[0], inputs := pipeline._inputs(fitting=True), reading):
        pass
    with _engine(engine, address, pipeline, sources) as map_items:

        def map_batches(lead: Sequence[Step], summarize: Summarize, stage: FittedStage) -> Iterator[pl.DataFrame]:
            runner = BatchRunner(lead, pipeline._numbers)
            one = partial(
                summarize_file, inputs=inputs, reading=reading, runner=runner, summarize=summarize, stage=stage
            )
            for rows, parts in map_items(one, [source.absolute() if engine == "ray" else source for source in sources]):
                on_rows(rows)
                yield from parts

        return pipeline._fitted(map_batches, keep=keep)


@contextmanager
def _engine(engine: str, address: str | None, pipeline: Pipeline, sources: Sequence[Path]) -> Iterator[_Map]:
    if engine not in ("local", "ray"):
        raise unknown("engine", engine, ("local", "ray"))
    if engine == "local":
        if address is not None:
            raise SettingError("--address is for a Ray cluster. Add --engine ray.")
        yield map
        return
    pipeline._refuse_ray()
    if STANDARD_STREAM in sources:
        raise SettingError("Ray's workers cannot read standard input. Name the files.")
    from textnorm.pipeline import on_ray

    with on_ray.connected(address, pipeline._gpus):
        yield lambda function, items: on_ray.map_items(items, pipeline._gpus, function)
