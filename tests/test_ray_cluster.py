"""Against a cluster of two nodes with one core each."""

import json
import os
import time

import polars as pl
import pytest
from demo_plugin import die_once, picky

ray = pytest.importorskip("ray")
pq = pytest.importorskip("pyarrow.parquet")

from tests.ray_cluster import ENVIRONMENT, two_nodes  # noqa: E402
from textnorm import Analysis, Function, Pipeline, Step, TextnormError, TextStage  # noqa: E402
from textnorm.io.tables import ReadOptions  # noqa: E402
from textnorm.numeric import MaxAbs  # noqa: E402
from textnorm.pipeline import on_ray  # noqa: E402
from textnorm.pipeline.engine import Engine  # noqa: E402
from textnorm.pipeline.fitting import fit_files  # noqa: E402

pytestmark = pytest.mark.skipif(os.name != "posix", reason="the nodes are stopped by their process groups")


@pytest.fixture(scope="module", autouse=True)
def cluster():
    with pytest.MonkeyPatch.context() as patch, two_nodes() as address:
        for name, value in ENVIRONMENT.items():
            patch.setenv(name, value)
        with on_ray.on_loopback(), on_ray.connected(address):
            assert [node["NodeManagerAddress"] for node in ray.nodes()] == ["127.0.0.1"] * 2
            yield


def test_both_nodes_share_one_file_and_a_killed_worker_loses_nothing(tmp_path):
    def node(texts):
        """Waits for the other node, so that neither can take all the parts."""
        own = ray.get_runtime_context().get_node_id()
        (tmp_path / f"node-{own}").touch()
        deadline = time.monotonic() + 60
        while len(list(tmp_path.glob("node-*"))) < 2 and time.monotonic() < deadline:
            time.sleep(0.05)
        return [own] * len(texts)

    texts = ["a"] * 800
    texts[150], texts[450], texts[799] = "bad", f"die:{tmp_path / 'died'}", "bad too"
    table = pl.DataFrame({"id": range(800), "t": texts}).to_arrow().replace_schema_metadata({"source": "news"})
    pq.write_table(table, tmp_path / "a.parquet", row_group_size=100)
    steps = [Step(Function(node, batched=True), "t", "node"), Step(die_once, "t"), Step(picky, "t")]
    summary = Pipeline(steps).run(tmp_path / "a.parquet", tmp_path / "b.parquet", engine="ray", on_error="reject")
    result = pl.read_parquet(tmp_path / "b.parquet")
    assert result["id"].to_list() == [n for n in range(800) if n not in (150, 799)]
    assert set(result["node"]) == {each["NodeID"] for each in ray.nodes()}
    assert (summary.rows, summary.files, (tmp_path / "died").exists()) == (798, 1, True)
    rejects = (tmp_path / "b.parquet.rejects.jsonl").read_text().splitlines()
    assert [json.loads(line)["line"] for line in rejects] == [151, 800]
    assert pq.read_schema(tmp_path / "b.parquet").metadata == {b"source": b"news"}
    assert list(tmp_path.glob(".*")) == []


def test_a_fit_splits_a_file_too(tmp_path):
    pl.DataFrame({"x": range(1000)}).write_parquet(tmp_path / "a.parquet", row_group_size=100)
    counts, files = [], [str(tmp_path / "a.parquet")]
    (step,), _ = fit_files([Step(MaxAbs(), "x")], files, ReadOptions(), Engine("ray", None), counts.append, keep=False)
    assert (step.stage.statistics.select("count", "max").row(0), len(counts) > 1) == ((1000, 999), True)


def test_a_file_that_kills_every_worker_is_named_after_three_tries(tmp_path):
    def die(text):
        with (tmp_path / "tries").open("a") as log:
            log.write("x")
        os._exit(1)

    (tmp_path / "a.txt").write_text("a\n")
    with pytest.raises(TextnormError, match=r"a.txt: a worker failed on it 3 times"):
        Pipeline([Step(die, "text")]).run(tmp_path / "a.txt", tmp_path / "b.txt", engine="ray")
    assert sorted(path.name for path in tmp_path.iterdir()) == ["a.txt", "tries"]
    assert (tmp_path / "tries").read_text() == "xxx"


def test_a_stage_gets_a_gpu_that_the_driver_lacks(tmp_path):
    class Network(TextStage):
        """Chooses its device as it loads, as ours do."""

        settings = property(lambda self: {})

        def __reduce__(self):
            return type(self), ()

        def __init__(self):
            self.gpus = len(os.environ.get("CUDA_VISIBLE_DEVICES", "").split())

        def analyze(self, text):
            return Analysis(text, str(self.gpus))

    (tmp_path / "a.txt").write_text("a")
    stage = Network()
    stage.gpus = 0
    deadline = time.monotonic() + 60
    while not ray.available_resources().get("GPU") and time.monotonic() < deadline:
        time.sleep(0.05)
    Pipeline([Step(stage, "text")]).run(tmp_path / "a.txt", tmp_path / "b.txt", engine="ray")
    assert (tmp_path / "b.txt").read_text() == "1"
