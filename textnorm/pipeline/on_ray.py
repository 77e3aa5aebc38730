"""The same pipelines on Ray: files on a pool of workers, and datasets through Ray Data."""

import logging
import os
from collections import Counter, deque
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from functools import partial
from typing import Any, TypeVar
from unittest import mock

import polars as pl

from textnorm.core.errors import InputError, MissingExtraError, SettingError, TextnormError
from textnorm.io.parallel import usable_cores

try:
    import pyarrow as pa
    import ray
except ImportError:
    raise MissingExtraError.of("running on Ray", "ray") from None

_Item = TypeVar("_Item")
_Result = TypeVar("_Result")
_LOOPBACK = "127.0.0.1"
_TRIES = 3


@contextmanager
def connected(address: str | None, gpus: float = 0) -> Iterator[None]:
    """Uses the Ray that the program has started, or the cluster at `address`, or else a local one."""
    if ray.is_initialized():
        yield
        return
    quiet = {"logging_level": logging.ERROR, "log_to_driver": False}
    log_level = os.environ.get("RAY_BACKEND_LOG_LEVEL", "fatal")
    with mock.patch.dict(os.environ, RAY_USAGE_STATS_ENABLED="0", RAY_BACKEND_LOG_LEVEL=log_level):
        try:
            if address is None:
                _start_local(gpus, quiet)
            else:
                ray.init(address, **quiet)
        except (ConnectionError, ValueError, RuntimeError) as error:
            raise SettingError(f"cannot use Ray at {address or _LOOPBACK}: {error} Check --address.") from None
    try:
        yield
    finally:
        ray.shutdown()


@contextmanager
def on_loopback() -> Iterator[None]:
    """A Ray that starts inside this block, with its count of TPUs stated, talks to nothing but this machine.

    Ray asks cloud metadata addresses about TPUs unless their count is stated. Its API server asks them which cloud
    it is in even with the dashboard and usage reports off, and no setting prevents that, so it is not started.
    Ray also swaps 127.0.0.1 for the machine's outer address, unless it is told that it is no cluster.
    """
    from ray._private import node, ray_constants

    with (
        mock.patch.dict(os.environ, {ray_constants.ENABLE_RAY_CLUSTERS_ENV_VAR: "0"}),
        mock.patch.object(ray_constants, "ENABLE_RAY_CLUSTER", False),
        mock.patch.object(node.Node, "start_api_server", return_value=None),
    ):
        yield


def _start_local(gpus: float, quiet: dict[str, Any]) -> None:
    with on_loopback():
        ray.init(
            "local",
            num_cpus=usable_cores(),
            # Only a stage that wants a GPU lets Ray count them, which it does through the local driver.
            num_gpus=None if gpus else 0,
            resources={"TPU": 0},
            include_dashboard=False,
            _node_ip_address=_LOOPBACK,
            **quiet,
        )


class _Worker:
    """Ray builds one for each worker process, so the stages inside `function` load once there."""

    def __init__(self, function: Callable[[Any], Any]) -> None:
        self._function = function

    def __call__(self, batch: Any) -> Any:
        return self._function(batch)


class _ItemWorker:
    def __init__(self, payload: bytes) -> None:
        self._payload = payload
        self._function: Callable[[Any], Any] | None = None

    def is_ready(self) -> bool:
        return True

    def call(self, item: Any) -> Any:
        """Returns our error as a value, which so reaches the user without Ray's traceback around it."""
        try:
            self._function = self._function or ray.cloudpickle.loads(self._payload)
            return self._function(item)
        except TextnormError as error:
            return error
        except ImportError as error:
            return SettingError(f"a Ray worker cannot load the pipeline: {error}. Install that on every node.")


def gpus_on_cluster(gpus: Callable[[], float]) -> float:
    """A network chooses its device as it loads. So only on a node with a GPU does a stage show that it wants one."""
    if ray.available_resources().get("GPU", 0) < 1:
        return 0
    worker = ray.remote(_ItemWorker).options(num_gpus=1, num_cpus=0).remote(ray.cloudpickle.dumps(lambda _: gpus()))
    try:
        return float(_checked(ray.get(worker.call.remote(None))))
    except ray.exceptions.RayError as error:
        raise SettingError(
            f"the pipeline does not load on a node with a GPU: {_cause(error)} Check that node."
        ) from None
    finally:
        ray.kill(worker)


def worker_resources(gpus: float) -> tuple[dict[str, float], int]:
    """What each worker asks for, and how many fit. A stage that wants a GPU runs without where there is none."""
    resources = ray.cluster_resources()
    if gpus and resources.get("GPU"):
        return {"num_gpus": gpus}, max(1, int(resources["GPU"] / gpus))
    return {}, max(1, int(resources.get("CPU", 1)))


def _on_workers(dataset: Any, gpus: float, function: Callable[[Any], Any]) -> Any:
    dataset = dataset.map_batches(
        _Worker,
        fn_constructor_args=(function,),
        batch_format="pyarrow",
        batch_size=None,
        compute=ray.data.ActorPoolStrategy(min_size=1),
        # Ray Data would otherwise try for ever.
        max_restarts=_TRIES - 1,
        max_task_retries=_TRIES - 1,
        **worker_resources(gpus)[0],
    )
    dataset.context.execution_options.preserve_order = True
    return dataset


def transform_dataset(dataset: Any, gpus: float, transform: Callable[[pl.DataFrame], pl.DataFrame]) -> Any:
    return _on_workers(dataset, gpus, lambda table: transform(pl.DataFrame(table)).to_arrow())


def map_dataset(dataset: Any, gpus: float, function: Callable[[pl.DataFrame], _Result]) -> Iterator[_Result]:
    """The function's result for each block of a dataset."""
    return _results(_on_workers(dataset, gpus, partial(_sent, lambda table: function(pl.DataFrame(table)))))


def map_items(gpus: float, function: Callable[[_Item], _Result], items: Sequence[_Item]) -> Iterator[_Result]:
    """Yields the function's result for each item, in order. If a worker dies, a new one takes its item."""
    resources, most = worker_resources(gpus)
    kind, payload = ray.remote(_ItemWorker).options(num_cpus=1, **resources), ray.put(ray.cloudpickle.dumps(function))
    waiting, tries = deque(range(len(items))), Counter[int | None]()
    running: dict[Any, tuple[Any, int | None]] = {}  # each call's worker, and its item unless it is only starting
    results: dict[int, _Result] = {}

    def start_worker() -> None:
        # A worker gets an item only once it runs, since a shared cluster may never have room for it.
        worker = kind.remote(payload)
        running[worker.is_ready.remote()] = worker, None

    try:
        for _ in range(min(most, len(items))):
            start_worker()
        for upcoming in range(len(items)):
            while upcoming not in results:
                (call,), _ = ray.wait(list(running))
                worker, index = running.pop(call)
                try:
                    result = _checked(ray.get(call))
                except ray.exceptions.RayError as error:
                    ray.kill(worker)
                    tries[index] += 1
                    if tries[index] >= _TRIES * (most if index is None else 1):
                        raise _gave_up("Ray" if index is None else str(items[index]), error) from None
                    waiting.extendleft([] if index is None else [index])
                    start_worker()
                    continue
                if index is not None:
                    results[index] = result
                if waiting:
                    index = waiting.popleft()
                    running[worker.call.remote(items[index])] = worker, index
                else:
                    ray.kill(worker)
            yield results.pop(upcoming)
    finally:
        for worker, _ in running.values() if ray.is_initialized() else ():
            ray.kill(worker)


def _gave_up(name: str, error: Exception) -> InputError:
    return InputError(
        f"{name}: a worker failed on it {_TRIES} times. {_cause(error)} "
        "Check the workers' memory, or run it with --engine local to see the cause."
    )


def _cause(error: Exception) -> str:
    cause = getattr(error, "cause", None) or error
    return f"{type(cause).__name__}: {str(cause).strip().partition(chr(10))[0].rstrip('.')}."


def _checked(result: Any) -> Any:
    if isinstance(result, TextnormError):
        raise result
    return result


def _sent(function: Callable[[Any], Any], table: Any) -> Any:
    """One row with the result, or with our error, which so reaches the user without Ray's traceback around it."""
    try:
        result = function(table)
    except TextnormError as error:
        result = error
    return pa.table({"result": pa.array([ray.cloudpickle.dumps(result)], pa.large_binary())})


def _results(dataset: Any) -> Iterator[Any]:
    for batch in dataset.iter_batches(batch_size=None, batch_format="pyarrow", prefetch_batches=0):
        for sent in batch["result"].to_pylist():
            yield _checked(ray.cloudpickle.loads(sent))
