import os
import subprocess
import sys
from pathlib import Path

import pytest
from hypothesis import HealthCheck, settings

import textnorm

ROOT = Path(__file__).parent.parent
SAMPLES = ROOT / "tests" / "samples"
COMMAND = [sys.executable, "-m", "textnorm"]

# Commands and Ray workers find the sample plugin as they would an installed package.
os.environ["PYTHONPATH"] = os.pathsep.join(filter(None, [str(SAMPLES / "plugin"), os.environ.get("PYTHONPATH")]))

settings.register_profile(
    "seeded", derandomize=True, deadline=None, database=None, suppress_health_check=list(HealthCheck)
)
settings.load_profile("seeded")


@pytest.fixture(scope="session")
def lt():
    return textnorm.load(lang="lt")


@pytest.fixture(scope="session")
def corpora():
    if not os.environ.get("TEXTNORM_CORPORA"):
        pytest.skip("set TEXTNORM_CORPORA to the folder of reference corpora")
    return Path(os.environ["TEXTNORM_CORPORA"])


@pytest.fixture
def run(tmp_path):
    """Runs the command in a scratch folder, and checks that it leaves no traceback."""

    def run(*arguments, stdin=b"", status=0, **options):
        stdin = stdin.encode() if isinstance(stdin, str) else stdin
        done = subprocess.run(
            [*COMMAND, *map(str, arguments)], input=stdin, capture_output=True, cwd=tmp_path, timeout=120, **options
        )
        done.out, done.err = done.stdout.decode(), done.stderr.decode()
        assert "Traceback" not in done.err
        assert done.returncode == status, done.err
        return done

    return run


def read_rows(path):
    return [line.split("\t") for line in path.read_text(encoding="utf-8").removesuffix("\n").split("\n")]
