"""A Ray cluster from `ray start`, on loopback and with everything off that the product turns off."""

import os
import signal
import socket
import subprocess
import sys
import tempfile
from contextlib import ExitStack, contextmanager, suppress
from unittest import mock

ENVIRONMENT = {"RAY_ENABLE_WINDOWS_OR_OSX_CLUSTER": "0", "RAY_USAGE_STATS_ENABLED": "0"}
FLAGS = ["--block", "--node-ip-address=127.0.0.1", "--num-cpus=1", '--resources={"TPU": 0}', "--disable-usage-stats"]
FLAGS += ["--object-store-memory=100000000", "--min-worker-port=0", "--max-worker-port=0"]
FLAGS += ["--dashboard-agent-listen-port=0"]


@contextmanager
def two_nodes():
    """Gives the address. The second node declares a GPU, which Ray only counts."""
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as folder, ExitStack() as nodes:
        head = "--head", f"--port={port}", "--include-dashboard=false", "--no-monitor", "--num-gpus=0"
        nodes.enter_context(_node(folder, *head))
        nodes.enter_context(_node(folder, f"--address=127.0.0.1:{port}", "--num-gpus=1"))
        yield f"127.0.0.1:{port}"


@contextmanager
def _node(folder, *flags):
    environment = os.environ | ENVIRONMENT | {"RAY_TMPDIR": folder, "PYTHONUNBUFFERED": "1"}
    command = [sys.executable, __file__, "start", *FLAGS, *flags]
    options = {"stdout": subprocess.PIPE, "stderr": subprocess.STDOUT, "text": True, "start_new_session": True}
    with subprocess.Popen(command, env=environment, **options) as process:
        try:
            output = []
            while "Ray runtime started" not in (line := process.stdout.readline()):
                output.append(line)
                assert line, "".join(output)
            yield
        finally:
            with suppress(ProcessLookupError):
                os.killpg(process.pid, signal.SIGKILL)  # the group holds only what this node started


if __name__ == "__main__":
    from ray._private import node, ray_constants, services
    from ray.scripts import scripts

    from textnorm.pipeline import on_ray

    # Only a node whose cluster mode is on may join another. Ray would then look for the machine's outer address.
    with (
        on_ray.on_loopback(),
        mock.patch.object(ray_constants, "ENABLE_RAY_CLUSTER", "--head" not in sys.argv),
        mock.patch.object(services, "node_ip_address_from_perspective", return_value="127.0.0.1"),
        mock.patch.object(node.Node, "start_ray_client_server"),
    ):
        scripts.main()
