"""Stages after fork and spawn, with locks and caches already in use."""

import multiprocessing
import subprocess
import sys

import pytest

from tests.conftest import ROOT

SCRIPT = """
import multiprocessing, sys, textnorm
from importlib.util import find_spec
from tests.test_stage_contract import STAGES, TEXTS

for settings in [*STAGES, *[{"model": "de-historical"}] * (sys.argv[1] == "fork" and bool(find_spec("transformers")))]:
    stage = textnorm.load(**settings)
    expected = stage.batch(TEXTS, threads=2)
    with multiprocessing.get_context(sys.argv[1]).Pool(1) as pool:
        try:
            assert pool.map_async(stage, [*TEXTS, "x"]).get(60) == [*expected, stage("x")], settings
        except textnorm.TextnormError as error:
            assert sys.argv[1] == "fork" and "terms" in str(settings) and "hangs after a fork" in str(error)
print("done")
"""


@pytest.mark.parametrize("method", sorted({"fork", "spawn"} & set(multiprocessing.get_all_start_methods())))
def test_worker_processes(method):
    done = subprocess.run([sys.executable, "-c", SCRIPT, method], cwd=ROOT, capture_output=True, text=True, timeout=300)
    assert done.stdout == "done\n", done.stderr
