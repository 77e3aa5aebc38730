"""Maps a stream on several threads, in order and in bounded memory."""

import os
import threading
from collections.abc import Callable, Iterable, Iterator
from typing import TypeVar

_Item = TypeVar("_Item")
_Result = TypeVar("_Result")


def usable_cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def default_threads() -> int:
    return min(usable_cores(), 8)


def map_in_order(function: Callable[[_Item], _Result], items: Iterable[_Item], threads: int) -> Iterator[_Result]:
    """Items are read on a thread of their own, so a result never waits for the next item to arrive."""
    if threads == 1:
        yield from map(function, items)
        return
    from concurrent.futures import Future, ThreadPoolExecutor  # it imports logging, which slows every start
    from queue import SimpleQueue

    pending: SimpleQueue[Future[_Result] | BaseException | None] = SimpleQueue()
    room = threading.Semaphore(2 * threads + 2)
    stopped = threading.Event()
    pool = ThreadPoolExecutor(threads)

    def feed() -> None:
        try:
            for item in items:
                pending.put(pool.submit(function, item))
                room.acquire()
                if stopped.is_set():
                    return
            pending.put(None)
        except BaseException as error:
            pending.put(error)

    # A daemon, because it may be blocked on a pipe when the program ends.
    threading.Thread(target=feed, daemon=True).start()
    try:
        while (future := pending.get()) is not None:
            if isinstance(future, BaseException):
                raise future
            yield future.result()
            room.release()
    finally:
        stopped.set()
        room.release()
        pool.shutdown(wait=False, cancel_futures=True)
