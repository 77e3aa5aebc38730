"""The one runner for files. It pairs inputs with outputs, skips finished ones, and runs a job here or on Ray."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import BinaryIO

from textnorm.core.errors import SettingError
from textnorm.core.summary import Summary
from textnorm.io.lines import STANDARD_STREAM
from textnorm.io.output import make_folder, open_output, remove_leftovers
from textnorm.io.paths import expand, is_folder, mirrored, rejects_path
from textnorm.pipeline import resume
from textnorm.pipeline.engine import Engine

Advance = Callable[[int], None]  # called with each amount of input that is done


class FileJob(ABC):
    """What to do to the content of files."""

    joins_inputs = False  # whether several inputs can go into one output
    takes_documents = False  # whether a folder gives its documents too
    rejects = False  # whether bad rows go to a file beside the output

    @abstractmethod
    def gpus(self) -> float:
        """Returns the GPUs that each Ray worker asks for."""

    @abstractmethod
    def fingerprint(self) -> str | None:
        """Returns a hash of all but the input that decides an output, or None if no file may be skipped."""

    @abstractmethod
    def write(self, sources: list[Path], target: Path, output: BinaryIO, threads: int, advance: Advance) -> Summary:
        """Writes the result to `output`, which becomes `target`."""


def run_files(
    job: FileJob, patterns: Sequence[str], output: str, engine: Engine, advance: Advance = lambda count: None
) -> Summary:
    if Path(output) == STANDARD_STREAM and (job.rejects or engine.is_ray):
        raise SettingError("rejected rows and Ray need an output file or folder. Name one with -o.")
    into_folder = is_folder(output, patterns, can_join=job.joins_inputs and not engine.is_ray)
    sources = expand(patterns, leave_out=Path(output) if into_folder else None, documents=job.takes_documents)
    total, fingerprint, pending = Summary(), None, [(sources, Path(output))]
    if into_folder:
        pairs, fingerprint = mirrored(sources, patterns, Path(output)), job.fingerprint()
        earlier = {source: resume.finished(source, target, fingerprint) for source, target in pairs}
        total = sum(filter(None, earlier.values()), total)
        pending = [([source], target) for source, target in pairs if earlier[source] is None]
    if engine.is_ray:
        if STANDARD_STREAM in sources:
            raise SettingError("Ray's workers cannot read standard input. Name the files.")
        pending = [([source.absolute()], target.absolute()) for (source,), target in pending]

    def run_one(paths: tuple[list[Path], Path]) -> Summary:
        sources, target = paths
        if target != STANDARD_STREAM:
            remove_leftovers(target)
        if into_folder:
            make_folder(target.parent)
            identity = resume.identity(sources[0])
        with open_output(target, sources) as stream:
            summary = Summary(files=len(sources)) + job.write(sources, target, stream, engine.threads, within_file)
        if (into_folder or not job.joins_inputs) and not summary.rejected and target.is_file():
            rejects_path(target).unlink(missing_ok=True)
        if into_folder:
            resume.remember(identity, target, fingerprint, summary)
        return summary

    # Ray's workers cannot reach the progress bar, so there it moves once for each file.
    within_file = (lambda count: None) if engine.is_ray else advance
    with engine.workers(job.gpus) as map_items:
        for summary in map_items(run_one, pending):
            total += summary
            advance(summary.rows if engine.is_ray else 0)
    return total
