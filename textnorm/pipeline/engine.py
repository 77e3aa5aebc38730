"""Where the files of a run are done: in this process, or on Ray."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from typing import Any

from textnorm.core.errors import SettingError, unknown
from textnorm.io.parallel import default_threads

_Map = Callable[[Callable[[Any], Any], Sequence[Any]], Iterable[Any]]


class Engine:
    def __init__(self, name: str, address: str | None, threads: int | None = None) -> None:
        if name not in ("local", "ray"):
            raise unknown("engine", name, ("local", "ray"))
        if name == "local" and address is not None:
            raise SettingError("--address is for a Ray cluster. Add --engine ray.")
        self.is_ray, self._address = name == "ray", address
        self.threads = 1 if self.is_ray else threads or default_threads()

    @contextmanager
    def workers(self, gpus: Callable[[], float]) -> Iterator[_Map]:
        """Gives a function like `map`. Only Ray calls `gpus`."""
        if not self.is_ray:
            yield map
            return
        count = gpus()
        from textnorm.pipeline import on_ray

        with on_ray.connected(self._address, count):
            yield lambda function, items: on_ray.map_items(items, count, function)
