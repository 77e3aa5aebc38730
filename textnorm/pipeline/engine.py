"""Where the files of a run are done: in this process, or on Ray."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from functools import partial
from math import ceil
from pathlib import Path
from typing import Any, NamedTuple

from textnorm.core.errors import SettingError, unknown
from textnorm.io.parallel import default_threads

_Map = Callable[[Callable[[Any], Any], Sequence[Any]], Iterable[Any]]
_PARTS_FOR_A_WORKER = 4  # so that no worker waits long for the last one


class Workers(NamedTuple):
    """`map` is like the built-in one, and an item's text names it in errors."""

    map: _Map
    size: int = 1

    def shares(self, files: Sequence[Path]) -> list[int]:
        """Returns how many parts each file should have, for all the workers to be busy."""
        if self.size == 1:
            return [1] * len(files)
        sizes = [path.stat().st_size if path.is_file() else 0 for path in files]
        part = max(sum(sizes), 1) / (self.size * _PARTS_FOR_A_WORKER)
        return [ceil(size / part - 0.5) for size in sizes]


class Engine:
    def __init__(self, name: str, address: str | None, threads: int | None = None) -> None:
        if name not in ("local", "ray"):
            raise unknown("engine", name, ("local", "ray"))
        if name == "local" and address is not None:
            raise SettingError("--address is for a Ray cluster. Add --engine ray.")
        self.is_ray, self._address = name == "ray", address
        self.threads = 1 if self.is_ray else threads or default_threads()

    @contextmanager
    def workers(self, gpus: Callable[[], float]) -> Iterator[Workers]:
        """Only Ray calls `gpus`."""
        if not self.is_ray:
            yield Workers(map)
            return
        count = gpus()
        from textnorm.pipeline import on_ray

        with on_ray.connected(self._address, count):
            count = count or on_ray.gpus_on_cluster(gpus)
            yield Workers(partial(on_ray.map_items, count), on_ray.worker_resources(count)[1])
