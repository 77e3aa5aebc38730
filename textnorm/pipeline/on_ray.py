"""The same pipelines on Ray Data."""

import logging
import os
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from functools import partial
from typing import Any, TypeVar
from unittest import mock

import polars as pl

from textnorm.core.errors import MissingExtraError, SettingError, TextnormError
from textnorm.io.parallel import usable_cores

try:
    import pyarrow as pa
    import ray
    import ray.data
except ImportError:
    raise MissingExtraError.of("running on Ray", "ray") from None

_Item = TypeVar("_Item")
_Result = TypeVar("_Result")
_LOOPBACK = "127.0.0.1"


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
        context = ray.data.DataContext.get_current()
        context.enable_progress_bars = context.print_on_execution_start = False
        logging.getLogger("ray.data").setLevel(logging.ERROR)
        yield
    finally:
        ray.shutdown()


def _start_local(gpus: float, quiet: dict[str, Any]) -> None:
    """A Ray that talks to nothing but this machine.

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


def worker_resources(gpus: float) -> tuple[dict[str, float], int]:
    """What each worker asks for, and how many fit. A stage that wants a GPU runs without where there is none."""
    resources = ray.cluster_resources()
    if gpus and resources.get("GPU"):
        return {"num_gpus": gpus}, max(1, int(resources["GPU"] / gpus))
    return {}, max(1, int(resources.get("CPU", 1)))


def _on_workers(dataset: Any, gpus: float, function: Callable[[Any], Any], **pool: Any) -> Any:
    dataset = dataset.map_batches(
        _Worker,
        fn_constructor_args=(function,),
        batch_format="pyarrow",
        batch_size=None,
        compute=ray.data.ActorPoolStrategy(**pool),
        **worker_resources(gpus)[0],
    )
    dataset.context.execution_options.preserve_order = True
    return dataset


def transform_dataset(dataset: Any, gpus: float, transform: Callable[[pl.DataFrame], pl.DataFrame]) -> Any:
    return _on_workers(dataset, gpus, lambda table: transform(pl.DataFrame(table)).to_arrow(), min_size=1)


def map_dataset(dataset: Any, gpus: float, function: Callable[[pl.DataFrame], _Result]) -> Iterator[_Result]:
    """The function's result for each block of a dataset."""
    return _results(_on_workers(dataset, gpus, partial(_sent, lambda table: function(pl.DataFrame(table))), min_size=1))


def map_items(items: Sequence[_Item], gpus: float, function: Callable[[_Item], _Result]) -> Iterator[_Result]:
    """The function's result for each item, in order. Ray starts an item again if its worker dies."""
    if not items:
        return iter(())
    numbers = ray.data.from_arrow([pa.table({"number": [number]}) for number in range(len(items))])
    call = partial(_sent, lambda table: function(items[table["number"][0].as_py()]))
    most = min(len(items), worker_resources(gpus)[1])
    return _results(_on_workers(numbers, gpus, call, min_size=1, max_size=most, max_tasks_in_flight_per_actor=1))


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
            result = ray.cloudpickle.loads(sent)
            if isinstance(result, TextnormError):
                raise result
            yield result
