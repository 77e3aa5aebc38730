"""Against a real Ray on this machine, started as the product starts it."""

import os
from pathlib import Path

import polars as pl
import pytest
from demo_plugin import Center, die_once, picky
from polars.testing import assert_frame_equal

ray = pytest.importorskip("ray")

from tests import generated  # noqa: E402
from tests.test_text_paths import LINKED, TERMS, read_texts, write_texts  # noqa: E402
from textnorm import Pipeline, Step, TextnormError, TextStage  # noqa: E402
from textnorm.core.edits import Analysis  # noqa: E402
from textnorm.numeric import Robust, ZScore  # noqa: E402
from textnorm.pipeline import on_ray  # noqa: E402

TEXTS = [line for line in generated.lines(7, 6000) if "\ud800" not in line]
FRAME = pl.DataFrame({"text": [*TEXTS, None], "x": range(len(TEXTS) + 1)})


@pytest.fixture(scope="module")
def cluster():
    with on_ray.connected(None):
        yield ray.get_runtime_context().gcs_address


@pytest.fixture
def parts(tmp_path):
    (tmp_path / "in").mkdir()
    for number, part in enumerate(FRAME.iter_slices(1500)):
        part.write_parquet(tmp_path / "in" / f"{number}.parquet")
    return tmp_path / "in"


def test_the_command_starts_a_local_ray_of_its_own(run, parts, tmp_path, lt):
    run("normalize", "--lang", "lt", "in", "-c", "text", "-o", "out", "--engine", "ray")
    assert pl.read_parquet(tmp_path / "out" / "*.parquet")["text"].to_list() == [*map(lt, TEXTS), None]


def test_the_local_ray_keeps_to_this_machine(cluster):
    (node,) = ray.nodes()
    assert node["NodeManagerAddress"] == cluster.partition(":")[0] == "127.0.0.1"
    assert "dashboard" not in ray._private.worker._global_node.all_processes
    assert not {"TPU", "GPU"} & set(node["Resources"])


def test_a_dataset_gives_the_same_rows_in_order(cluster, lt):
    pipeline = Pipeline([Step(lt, "text", into="spoken"), Step(Center(), "x")])
    dataset = ray.data.from_arrow([part.to_arrow() for part in FRAME.iter_slices(500)])
    result = pipeline.fit(dataset).transform(dataset)
    rows = pl.concat(map(pl.DataFrame, result.iter_batches(batch_format="pyarrow")))
    assert_frame_equal(rows, pipeline.fit(FRAME).transform(FRAME))
    assert rows["spoken"].to_list() == [*map(lt, TEXTS), None]


def test_scalers_fit_as_they_do_on_one_frame(cluster):
    frame = pl.DataFrame({"key": [n % 3 for n in range(3000)], "x": [n * n % 1013 for n in range(3000)]})
    pipeline = Pipeline([Step(ZScore(by="key"), "x", into="z"), Step(Robust(), "x")])
    dataset = ray.data.from_arrow([part.to_arrow() for part in frame.iter_slices(1000)])
    assert_frame_equal(pipeline.fit(dataset).transform(frame), pipeline.fit(frame).transform(frame))


def test_fitting_at_an_address_merges_the_statistics_of_files(cluster, run, parts, tmp_path):
    (tmp_path / "p.toml").write_text('[[step]]\nstage = "center"\ncolumns = "x"')
    loopback = os.environ | {"RAY_ENABLE_WINDOWS_OR_OSX_CLUSTER": "0"}
    run("fit", "p.toml", "in", "-o", "fitted", "--engine", "ray", "--address", cluster, env=loopback)
    assert Pipeline.load(tmp_path / "fitted").steps[0].stage.statistics.rows() == [("x", FRAME["x"].sum(), len(FRAME))]


@pytest.mark.parametrize("on_error", ["stop", "reject"])
def test_an_abbreviation_holds_within_each_text_file(cluster, run, tmp_path, on_error):
    write_texts(tmp_path / "in")
    loopback = os.environ | {"RAY_ENABLE_WINDOWS_OR_OSX_CLUSTER": "0"}
    run(*TERMS, "in", "-o", "out", "--on-error", on_error, "--engine", "ray", "--address", cluster, env=loopback)
    assert read_texts(tmp_path / "out") == LINKED


def test_a_worker_killed_mid_run(cluster, parts, tmp_path, lt):
    deadly = FRAME.with_columns(pl.col("text").shift(-1, fill_value=f"die:{tmp_path / 'died'}"))
    pl.concat([FRAME] * 5 + [deadly]).write_parquet(parts / "2.parquet")
    pipeline = Pipeline([Step(die_once, "text"), Step(lt, "text")])
    summary = pipeline.run(parts, tmp_path / "out", engine="ray")
    assert int((tmp_path / "died").read_text()) != os.getpid()
    expected = pipeline.transform(pl.read_parquet(parts / "*.parquet"))
    assert_frame_equal(pl.read_parquet(tmp_path / "out" / "*.parquet"), expected)
    assert summary.rows == len(expected)
    assert not list((tmp_path / "out").glob(".*.partial"))


def test_a_stage_loads_once_for_each_worker_and_may_want_a_gpu(cluster, tmp_path):
    class Counted(TextStage):
        gpus = 1
        settings = property(lambda self: {})

        def __init__(self, log):
            self.log = log

        def __setstate__(self, state):
            self.log = state["log"]
            with Path(self.log).open("a") as log:
                print(os.getpid(), file=log)

        def analyze(self, text):
            return Analysis(text, str(os.getpid()))

    dataset = ray.data.from_arrow([part.to_arrow() for part in FRAME[:200].iter_slices(10)])
    workers = {
        row["text"] for row in Pipeline([Step(Counted(str(tmp_path / "log")), "text")]).transform(dataset).take_all()
    }
    loads = (tmp_path / "log").read_text().split()
    assert [loads.count(worker) for worker in workers] == [1] * len(workers) != []


def test_gpus_are_asked_for_where_the_cluster_has_them(monkeypatch):
    monkeypatch.setattr(ray, "cluster_resources", lambda: {"CPU": 8, "GPU": 2})
    assert on_ray.worker_resources(0.5) == ({"num_gpus": 0.5}, 4)
    assert on_ray.worker_resources(0) == ({}, 8)


def test_a_bad_row_comes_back_as_our_error(cluster, tmp_path):
    (tmp_path / "in.txt").write_text("a\nbad\n")
    with pytest.raises(TextnormError, match=r"^\S*in.txt, line 2: picky failed"):
        Pipeline([Step(picky, "text")]).run(tmp_path / "in.txt", tmp_path / "out.txt", engine="ray")
