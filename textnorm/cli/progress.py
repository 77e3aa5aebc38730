"""A progress bar on standard error, where that is a terminal."""

import sys
import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager

_QUIET_SECONDS = 0.3


@contextmanager
def progress_bar(total: int | None, unit: str, *, wanted: bool) -> Iterator[Callable[[int], None]]:
    """Gives a function to call with each count of bytes or rows done. A quick job never pays for drawing a bar."""
    if not (wanted and sys.stderr.isatty()):
        yield lambda size: None
        return
    started, done = time.monotonic(), 0
    show: Callable[[int], None] | None = None
    with ExitStack() as stack:

        def advance(size: int) -> None:
            nonlocal done, show
            done += size
            if show is None and time.monotonic() - started > _QUIET_SECONDS:
                show = stack.enter_context(_bar(total, unit))
            if show is not None:
                show(done)

        yield advance


@contextmanager
def _bar(total: int | None, unit: str) -> Iterator[Callable[[int], None]]:
    from rich import progress
    from rich.console import Console

    counts = [progress.DownloadColumn(), progress.TransferSpeedColumn(), progress.TimeRemainingColumn()]
    rows = [progress.TextColumn("{task.completed:,} rows"), progress.TimeElapsedColumn()]
    columns = progress.BarColumn(), *(counts if unit == "bytes" else rows)
    with progress.Progress(*columns, console=Console(stderr=True), transient=True, redirect_stdout=False) as bar:
        task = bar.add_task("", total=total)
        yield lambda done: bar.update(task, completed=done)
