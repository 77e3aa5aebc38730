"""The one runner for files. It pairs inputs with outputs, skips finished ones, and runs a job here or on Ray."""

from abc import ABC, abstractmethod
from collections import Counter
from collections.abc import Callable, Sequence
from contextlib import ExitStack, suppress
from functools import partial
from itertools import islice
from pathlib import Path
from typing import BinaryIO, NamedTuple

from textnorm.core.errors import OutputError, SettingError
from textnorm.core.summary import Summary
from textnorm.io.lines import STANDARD_STREAM
from textnorm.io.output import make_folder, open_output, parts_folder, remove_leftovers
from textnorm.io.paths import expand, is_folder, mirrored, rejects_path, require_true_name
from textnorm.pipeline import resume
from textnorm.pipeline.engine import Engine

Advance = Callable[[int], None]  # called with each amount of input that is done


class FileJob(ABC):
    """What to do to the content of files."""

    joins_inputs = False  # whether several inputs can go into one output
    takes_documents = False  # whether a folder gives its documents too
    rejects = False  # whether bad rows go to a file beside the output
    protected: Sequence[Path] = ()  # other files that it reads, such as a lexicon, which no output may replace

    @abstractmethod
    def gpus(self) -> float:
        """Returns the GPUs that each Ray worker asks for."""

    @abstractmethod
    def fingerprint(self) -> str | None:
        """Returns a hash of all but the input that decides an output, or None if no file may be skipped."""

    @abstractmethod
    def write(self, sources: list[Path], target: Path, output: BinaryIO, threads: int, advance: Advance) -> Summary:
        """Writes the result to `output`, which becomes `target`."""

    def parts(self, source: Path, target: Path, count: int) -> list[range]:
        """Returns up to `count` parts of a file that workers can do apart, or none if the file must stay whole."""
        return []

    def write_part(self, source: Path, part: range, target: Path, output: BinaryIO) -> Summary:
        raise NotImplementedError

    def join(self, source: Path, parts: list[Path], target: Path, output: BinaryIO) -> None:
        raise NotImplementedError


class _Task(NamedTuple):
    sources: list[Path]
    target: Path
    part: range | None = None

    def __str__(self) -> str:
        groups = f", row groups {self.part.start + 1} to {self.part.stop}" if self.part else ""
        return f"{self.sources[0]}{groups}"


def is_in_place(sources: Sequence[Path], target: Path) -> bool:
    for source in sources:
        with suppress(OSError):
            if source.samefile(target):
                return True
    return False


def _tidy(target: Path) -> None:
    """Removes what a worker that died had begun to write."""
    with suppress(OutputError):
        remove_leftovers(target)


def run_files(
    job: FileJob, patterns: Sequence[str], output: str, engine: Engine, advance: Advance = lambda count: None
) -> Summary:
    if Path(output) == STANDARD_STREAM and (job.rejects or engine.is_ray):
        raise SettingError("rejected rows and Ray need an output file or folder. Name one with -o.")
    into_folder, notes = is_folder(output, patterns, can_join=job.joins_inputs and not engine.is_ray), Counter[str]()
    sources = expand(patterns, Path(output) if into_folder else None, notes, documents=job.takes_documents)
    total, fingerprint, pending = Summary(notes=notes), None, [_Task(sources, Path(output))]
    if into_folder:
        pairs, fingerprint = mirrored(sources, patterns, Path(output)), job.fingerprint()
        earlier = {source: resume.finished(source, target, fingerprint) for source, target in pairs}
        total = sum(filter(None, earlier.values()), total)
        pending = [_Task([source], target) for source, target in pairs if earlier[source] is None]
    for task in pending:
        require_true_name(task.target, task.sources[0], is_table=not job.joins_inputs)
        if is_in_place(job.protected, task.target):
            raise SettingError(f"{task.target} holds settings of this run, and would be lost. Choose another --output.")
    if engine.is_ray:
        if STANDARD_STREAM in sources:
            raise SettingError("Ray's workers cannot read standard input. Name the files.")
        pending = [_Task([source.absolute()], target.absolute()) for (source,), target, _ in pending]

    def finish(task: _Task, write: Callable[[BinaryIO], Summary], identity: list[object]) -> Summary:
        sources, target, _ = task
        # After a run in place, the earlier rejects are the only copy of their rows.
        keeps_rejects = is_in_place(sources, target) or (job.joins_inputs and not into_folder)
        with open_output(target, sources) as stream:
            summary = Summary(files=len(sources)) + write(stream)
        if not (keeps_rejects or summary.rejected) and target.is_file():
            rejects_path(target).unlink(missing_ok=True)
        if into_folder:
            resume.remember(identity, target, fingerprint, summary)
        return summary

    def prepare(task: _Task) -> list[object]:
        if task.target != STANDARD_STREAM:
            remove_leftovers(task.target)
        if into_folder:
            make_folder(task.target.parent)
        return resume.identity(task.sources[0]) if into_folder else []

    def run_one(task: _Task) -> Summary:
        sources, target, part = task
        if part is None:
            write = partial(job.write, sources, target, threads=engine.threads, advance=within_file)
            return finish(task, write, prepare(task))
        with open_output(target) as stream:
            return job.write_part(sources[0], part, target, stream)

    def join(task: _Task, parts: list[_Task], summary: Summary, stream: BinaryIO) -> Summary:
        job.join(task.sources[0], [part.target for part in parts], task.target, stream)
        return summary

    # Ray's workers cannot reach the progress bar, so there it moves once for each task.
    within_file = (lambda count: None) if engine.is_ray else advance
    with ExitStack() as folders, engine.workers(job.gpus) as workers:
        plans: list[tuple[_Task, list[_Task], list[object]]] = []
        for task in pending if engine.is_ray else ():
            folders.callback(_tidy, task.target)
        for task, count in zip(pending, workers.shares([task.sources[0] for task in pending]), strict=True):
            if len(parts := job.parts(task.sources[0], task.target, count)) < 2:
                plans.append((task, [task], []))
                continue
            identity, folder = prepare(task), folders.enter_context(parts_folder(task.target))
            split = [_Task(task.sources, folder / f"{number}.parquet", part) for number, part in enumerate(parts)]
            plans.append((task, split, identity))
        results = iter(workers.map(run_one, [each for _, tasks, _ in plans for each in tasks]))
        for task, tasks, identity in plans:
            summary = Summary()
            for each in islice(results, len(tasks)):
                summary += each
                advance(each.rows if engine.is_ray else 0)
            total += summary if len(tasks) == 1 else finish(task, partial(join, task, tasks, summary), identity)
    return total
