"""Compiles grammars on all cores."""

import gc
import multiprocessing
import signal
from collections.abc import Generator, Sequence
from concurrent.futures import FIRST_COMPLETED, Future, ProcessPoolExecutor, wait
from concurrent.futures.process import BrokenProcessPool

from textnorm.core.errors import GrammarError
from textnorm.fst.build.loader import compile_source
from textnorm.fst.sources import Source


def compile_sources(sources: Sequence[Source], cores: int) -> Generator[tuple[Source, bytes], None, None]:
    """Yields each table as it is finished. Each is built in a new process, so it is the same whatever came before."""
    waiting = sorted(sources, key=_effort)
    running: dict[Future[bytes], Source] = {}
    try:
        while waiting or running:
            while waiting and len(running) < cores:
                source = waiting.pop()
                # One pool with max_tasks_per_child would do, but it prints a traceback when it is stopped early.
                pool = ProcessPoolExecutor(1, multiprocessing.get_context("spawn"), _start_worker)
                running[pool.submit(compile_source, source)] = source
                pool.shutdown(wait=False)
            for future in wait(running, return_when=FIRST_COMPLETED).done:
                source = running.pop(future)
                if isinstance(future.exception(), BrokenProcessPool):
                    path = source.folder / f"{source.task}.py"
                    raise GrammarError(f"{path}: its process died, perhaps out of memory. Make the grammar smaller.")
                yield source, future.result()
    finally:
        for worker in multiprocessing.active_children():
            worker.terminate()


def _start_worker() -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # the parent ends its workers
    gc.disable()  # a worker is short-lived, and searching its millions of arcs for cycles would only cost time


def _effort(source: Source) -> tuple[bool, bool, int]:
    """The slowest must start first, or one core would finish it alone."""
    size = sum(path.stat().st_size for path in source.folder.rglob("*.tsv"))
    return source.task == "spoken", source.task == "written", size
