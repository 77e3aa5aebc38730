"""Each stated limit refuses, or lets the text pass, under a cap on memory."""

import gzip
import hashlib
import struct
import sys
import zlib

import polars as pl
import pytest

from tests.conftest import SAMPLES

resource = pytest.importorskip("resource")
pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="the cap counts other things elsewhere")


def capped():
    resource.setrlimit(resource.RLIMIT_DATA, (3 << 29, 3 << 29))


@pytest.fixture
def run_capped(run, monkeypatch):
    """Threads reserve memory, so their count must not depend on the machine."""
    for name in "POLARS_MAX_THREADS", "OPENBLAS_NUM_THREADS":
        monkeypatch.setenv(name, "2")
    return lambda *arguments, **options: run(*arguments, preexec_fn=capped, **options)


@pytest.mark.parametrize(
    ("name", "start", "arguments"),
    [
        ("a.txt.gz", b"", ["normalize", "-l", "lt"]),
        ("a.csv.gz", b'text\n"', ["normalize", "-l", "lt", "-c", "text"]),
        ("a.jsonl.gz", b'{"text": "', ["normalize", "-l", "lt", "-c", "text"]),
        ("a.tsv.gz", b"a\t", ["evaluate", "-l", "lt"]),
        ("a.obo.gz", b"[Term]\n", ["normalize", "-t", "terms", "--vocabulary"]),
        ("a.tsv.gz", b"a\t", ["normalize", "-l", "lt", "--lexicon"]),
    ],
)
def test_a_line_of_four_gigabytes(run_capped, tmp_path, name, start, arguments):
    (tmp_path / name).write_bytes(gzip.compress(start) + gzip.compress(b"a" * (1 << 22)) * 1000)
    assert "128 MiB" in run_capped(*arguments, name, status=1).err


def test_a_table_that_unpacks_to_a_terabyte(run_capped, tmp_path):
    header = zlib.compress(b'{"arrays": [["a", 1, 1000000000000, [0]]]}')
    body = struct.pack("<I", len(header)) + header
    start = (SAMPLES / "counting.v1.tnfst").read_bytes()[:12]
    (tmp_path / "a.tnfst").write_bytes(start + hashlib.sha256(body).digest() + body)
    assert "256 MiB" in run_capped("normalize", "--grammar", "a.tnfst", status=1).err


def test_a_vector_too_long_to_whiten(run_capped, tmp_path):
    pl.DataFrame({"v": [[1.0] * 100_000]}).write_parquet(tmp_path / "a.parquet")
    (tmp_path / "p.toml").write_text('[[step]]\nstage = "whiten"\ncolumns = ["v"]')
    assert "16,384" in run_capped("fit", "p.toml", "a.parquet", "-o", "out", status=1).err


@pytest.mark.parametrize("model", ["model.v1", "terms.v1"])
def test_a_vast_word_or_mention_stays(run_capped, model):
    word = "bb" * 3_000_000
    assert run_capped("normalize", "--model", SAMPLES / model, stdin=word).out == word
