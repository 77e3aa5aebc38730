"""A progress bar on standard error, where that is a terminal."""

import sys
import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager

_QUIET_SECONDS = 0.3


@contextmanager
def byte_progress(total: int | None, *, wanted: bool) -> Iterator[Callable[[int], None]]:
    """Gives a function to call with each count of bytes done. A quick job never pays for drawing a bar."""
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
                show = stack.enter_context(_bar(total))
            if show is not None:
                show(done)

        yield advance


@contextmanager
def _bar(total: int | None) -> Iterator[Callable[[int], None]]:
    from rich import progress
    from rich.console import Console

    columns = progress.BarColumn(), progress.DownloadColumn(), progress.TransferSpeedColumn()
    with progress.Progress(
        *columns, progress.TimeRemainingColumn(), console=Console(stderr=True), transient=True, redirect_stdout=False
    ) as bar:
        task = bar.add_task("", total=total)
        yield lambda done: bar.update(task, completed=done)
