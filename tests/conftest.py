import os
import shutil
import subprocess
import sys
from dataclasses import replace
from pathlib import Path
from types import SimpleNamespace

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


@pytest.fixture(scope="session")
def en():
    return textnorm.load(lang="en")


@pytest.fixture
def through(tmp_path, en):
    """Saves a file and runs steps over it, by default English on the column t. Gives the summary, with `.path`."""

    def through(name, content, *steps, output=None, **options):
        if content is not None:
            (tmp_path / name).write_bytes(content.encode() if isinstance(content, str) else content)
        target = tmp_path / (output or f"out-{name}")
        summary = textnorm.Pipeline(steps or [textnorm.Step(en, "t")]).run(tmp_path / name, target, **options)
        return SimpleNamespace(**vars(summary), path=target, text=target.read_bytes().decode(errors="replace"))

    return through


@pytest.fixture
def with_patterns(tmp_path):
    """The sample language, with a table of patterns."""
    from tests.samples.animate.language import LANGUAGE
    from textnorm.grammar import Tables

    def with_patterns(*rows, header="name\tfor\tpattern\tcost\tbefore\tafter\torder\tflags", file="own"):
        shutil.copytree(SAMPLES / "animate" / "tables", tmp_path / "tables", dirs_exist_ok=True)
        (tmp_path / "patterns").mkdir(exist_ok=True)
        (tmp_path / "patterns" / f"{file}.tsv").write_text("\n".join([header, *rows]), encoding="utf-8")
        return replace(LANGUAGE, tables=Tables(tmp_path / "tables"))

    return with_patterns


@pytest.fixture
def stage_of(tmp_path):
    from textnorm.fst.build.compiler import compile_grammar
    from textnorm.grammar import spoken

    def stage_of(language):
        (tmp_path / "table").write_bytes(compile_grammar(spoken(language)))
        return textnorm.load(grammar=tmp_path / "table")

    return stage_of


def hunspell(dictionary):
    """Returns the command that lists misspelt words, or skips the test."""
    command = ["hunspell", "-d", dictionary, "-i", "utf-8", "-l"]
    if not shutil.which("hunspell") or subprocess.run(command, input=b"", capture_output=True).returncode:
        pytest.skip(f"needs hunspell and its dictionary {dictionary}")
    return command


def read_rows(path):
    return [line.split("\t") for line in path.read_text(encoding="utf-8").removesuffix("\n").split("\n")]
