"""`normalize --column`, `fit` and `run` over many files."""

import os
import shutil

import polars as pl
import pytest

from tests.conftest import SAMPLES

LT = ("normalize", "--lang", "lt")
posix = pytest.mark.skipif(os.name != "posix", reason="needs POSIX signals or limits")


@pytest.fixture
def data(tmp_path):
    (tmp_path / "data" / "inner").mkdir(parents=True)
    (tmp_path / "data" / "a.csv").write_text("text,x\na 2,1\nb,2\n")
    pl.DataFrame({"text": ["5 km"], "x": [6]}).write_parquet(tmp_path / "data" / "inner" / "b.parquet")
    (tmp_path / "data" / "notes.md").write_text("not data")
    return tmp_path / "data"


def test_several_columns_and_the_summary(run):
    done = run(*LT, "-c", "a", "-c", "b", "--format", "csv", "--into", "{column}2", stdin="a;b\nx 2;5 km\ny;z\n")
    assert done.out == "a;b;a2;b2\nx 2;5 km;x du;penki kilometrai\ny;z;y;z\n"
    assert done.err == "2 rows, 1 changed\nedits: cardinal 1, measure 1\n"


def test_the_summary_of_a_text_file(run):
    assert (
        run(*LT, "-o", "out.txt.gz", stdin="a 2, 5 km\nb\r\n3").err
        == "3 rows, 2 changed\nedits: cardinal 2, measure 1\n"
    )
    assert run(*LT, "out.txt.gz").out == "a du, penki kilometrai\nb\r\ntrys"


def test_a_folder_of_texts(run, tmp_path):
    (tmp_path / "in").mkdir()
    (tmp_path / "in" / "a.txt").write_bytes(b"a 2\n\xff\nb 3")
    assert "1 rejected" in run(*LT, "in", "-o", "out/", "--on-error", "reject", "-q").err
    assert (tmp_path / "out" / "a.txt").read_text() == "a du\n\nb trys"


def test_fit_then_run(run, data, tmp_path):
    (tmp_path / "p.toml").write_text(
        '[[step]]\ncolumns = "text"\nlang = "lt"\n[[step]]\nstage = "center"\ncolumns = "x"'
    )
    assert "not fitted" in run("run", "p.toml", "data", "-o", "out", status=2).err
    assert "3 rows read" in run("fit", "p.toml", "data", "-o", "fitted").err
    run("run", "fitted", "data/**/*.[cp]*", "-o", "out")
    assert (tmp_path / "out" / "a.csv").read_text() == "text,x\na du,-2.0\nb,-1.0\n"
    assert pl.read_parquet(tmp_path / "out" / "inner" / "b.parquet").rows() == [("penki kilometrai", 3.0)]


def test_a_run_resumes_and_notices_changes(run, data, tmp_path):
    def finished_before(*flags):
        summary = run(*LT, "data", "-c", "text", "-o", "data/out/", *flags).err
        assert summary.startswith("3 rows")
        return int(summary.split(" finished")[0][-1]) if "finished" in summary else 0

    assert [finished_before(), finished_before()] == [0, 2]
    status = (data / "a.csv").stat()
    (data / "a.csv").write_text("text,x\na 3,1\nb,2\n")
    os.utime(data / "a.csv", ns=(status.st_atime_ns, status.st_mtime_ns))
    assert finished_before() == 1
    assert "a trys" in (data / "out" / "a.csv").read_text()
    (data / "out" / "a.csv").write_text("damaged")
    assert finished_before() == 1
    for entry in ("b\tc", "b\td"):
        (tmp_path / "my.tsv").write_text(entry)
        assert finished_before("--lexicon", "my.tsv") == 0


def test_a_record_of_format_1_is_still_understood(tmp_path):
    from textnorm.pipeline import resume

    source, target = tmp_path / "in", tmp_path / "out"
    source.write_text("a")
    target.write_text("b")
    os.utime(target, ns=(0, 10**18))
    (tmp_path / ".textnorm").mkdir()
    shutil.copy(SAMPLES / "out.v1.done", tmp_path / ".textnorm" / "out.done")
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(resume, "identity", lambda path: ["in", 1, 2, 3])
        assert (
            str(resume.finished(source, target, "abc"))
            == "2 rows, 1 changed, in 1 file, 1 finished before\nedits: date 3"
        )


@posix
def test_a_killed_run_leaves_whole_files_and_goes_on(run, tmp_path):
    (tmp_path / "p.toml").write_text(
        '[[step]]\nstage = "function"\nfunction = "demo_plugin:die_once"\ncolumns = "text"'
    )
    contents = {"a.txt": "first\n", "b.txt": "x\n" * 50_000 + f"die:{tmp_path / 'died'}\n"}
    for name, content in contents.items():
        (tmp_path / name).write_text(content)
    command = "run", "p.toml", "*.txt", "-o", "out", "--allow-code"
    run(*command, status=-9)
    assert [path.name for path in (tmp_path / "out").glob("[!.]*")] == ["a.txt"]
    assert "1 finished before" in run(*command).err
    assert {path.name: path.read_text() for path in (tmp_path / "out").iterdir() if path.is_file()} == contents


@posix
@pytest.mark.parametrize("suffix", ["csv", "csv.gz", "parquet", "arrow", "xlsx"])
def test_a_full_disk_leaves_no_output(run, tmp_path, suffix):
    import resource

    pl.DataFrame({"text": [f"a {number}" for number in range(50_000)]}).write_csv(tmp_path / "in.csv")
    limit = {"preexec_fn": lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (20_000, 20_000))}
    assert "cannot write out." in run(*LT, "in.csv", "-c", "text", "-o", f"out.{suffix}", status=1, **limit).err
    assert [path.name for path in tmp_path.iterdir()] == ["in.csv"]


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["data", "-o", "data/"], "is an input, and would be overwritten"),
        (["data", "-o", "all.csv"], "need an output folder"),
        (["data/a.csv", "--on-error", "reject"], "Name one with -o"),
        (["data/a.csv", "--into", "x"], "has a column 'x' already"),
        (["data/a.csv", "--engine", "rai"], "Did you mean 'ray'"),
        (["data/inner/b.parquet", "-c", "x", "-o", "o.parquet"], "b.parquet: the column 'x' holds Int64"),
    ],
)
def test_wrong_arguments(run, data, arguments, message):
    assert message in run(*LT, "-c", "text", *arguments, status=2).err
