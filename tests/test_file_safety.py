"""Folders, outputs and rejects: nothing is passed over in silence, and nothing is overwritten by mistake."""

import bz2
import json
import os
import shutil
import signal
import subprocess
import time
from pathlib import Path

import pytest

from tests.conftest import COMMAND, SAMPLES
from textnorm import Pipeline, Step, TextnormError
from textnorm.io.output import open_output
from textnorm.pipeline import resume

pytestmark = pytest.mark.skipif(os.name != "posix", reason="needs POSIX links, permissions and signals")
EN = "normalize", "-l", "en"


def test_a_rerun_in_place_keeps_the_earlier_rejects(through, tmp_path):
    def rejects():
        return [json.loads(line)["record"] for line in (tmp_path / "r.csv.rejects.jsonl").read_text().splitlines()]

    for content in "id,t\n1,2 cats\n2,a,b", None:
        through("r.csv", content, output="r.csv", on_error="reject")
        assert rejects() == ["2,a,b"]
    through("r.csv", "id,t\n3,c,d", output="r.csv", on_error="reject")
    assert rejects() == ["2,a,b", "3,c,d"]


def test_a_folder_run_follows_links_and_counts_other_files(tmp_path, en):
    for folder in "in", "elsewhere":
        (tmp_path / folder).mkdir()
        (tmp_path / folder / "a.csv").write_text("t\n2 cats")
    (tmp_path / "in/linked").symlink_to(tmp_path / "elsewhere")
    (tmp_path / "in/circle").symlink_to(tmp_path / "in")
    (tmp_path / "in/d.json").write_text("{}")
    (tmp_path / "in/e.csv.bz2").write_bytes(bz2.compress(b"t\n2 cats"))
    summary = Pipeline([Step(en, "t")]).run(tmp_path / "in", tmp_path / "out")
    assert str(summary) == "3 rows, 3 changed, in 3 files\nedits: cardinal 3\nfiles of other formats passed over: 1"
    assert (tmp_path / "out/linked/a.csv").read_text() == "t\nTwo cats"


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ([".", "-c", "t", "-o", "out/"], "cannot read the folder closed: Permission denied"),
        (["closed/a.txt"], "cannot read closed/a.txt: Permission denied"),
        (["a.csv", "-c", "t", "-o", "closed/o.csv"], "cannot write closed/o.csv: Permission denied"),
    ],
)
def test_a_closed_folder_gives_one_line(tmp_path, arguments, message):
    if (is_root := os.getuid() == 0) and not shutil.which("setpriv"):
        pytest.skip("root may read everything")
    (tmp_path / "a.csv").write_text("t\na")
    (tmp_path / "closed").mkdir(0)
    as_user = ["setpriv", "--bounding-set=-dac_override,-dac_read_search"] if is_root else []
    done = subprocess.run([*as_user, *COMMAND, *EN, *arguments], cwd=tmp_path, capture_output=True, text=True)
    (tmp_path / "closed").chmod(0o700)
    assert (done.returncode, done.stderr.count("\n")) == (1, 1)
    assert message in done.stderr


def test_a_closed_terminal_leaves_no_partial_file(tmp_path):
    def hear_hangups():
        signal.signal(signal.SIGHUP, signal.SIG_DFL)

    command = [*COMMAND, *EN, "-o", "o.txt"]
    with subprocess.Popen(command, cwd=tmp_path, stdin=subprocess.PIPE, preexec_fn=hear_hangups) as process:
        process.stdin.write(b"a\n")
        process.stdin.flush()
        while process.poll() is None and not any(path.stat().st_size for path in tmp_path.iterdir()):
            time.sleep(0.02)
        process.send_signal(signal.SIGHUP)
        assert process.wait(60) == 128 + signal.SIGHUP
    assert list(tmp_path.iterdir()) == []


def test_a_second_run_on_the_same_output_is_refused(through, tmp_path):
    with open_output(tmp_path / "o.csv") as first:
        with pytest.raises(TextnormError, match=r"another run is writing .*o.csv"):
            through("a.csv", "t\na", output="o.csv")
        first.write(b"first")
    assert (tmp_path / "o.csv").read_text() == "first"


def test_an_output_is_what_its_name_says(through, run):
    assert json.loads(through("a.csv", "t\n2 cats\nb", output="o.json").text) == [{"t": "Two cats"}, {"t": "b"}]
    with pytest.raises(TextnormError, match=r"o.xls would not be a .xls file"):
        through("a.csv", None, output="o.xls")
    assert "would not be a .parquet file" in run(*EN, "-o", "o.parquet", status=2).err


def test_no_output_replaces_a_lexicon(run, tmp_path):
    (tmp_path / "my.tsv").write_text("a\tb")
    (tmp_path / "p.toml").write_text('[[step]]\nlang = "en"\ncolumns = "1"\nlexicon = "my.tsv"')
    for arguments in (*EN, "--lexicon", "my.tsv"), ("run", "p.toml", "my.tsv"):
        assert "my.tsv holds settings of this run" in run(*arguments, "-o", "my.tsv", status=2).err
    assert (tmp_path / "my.tsv").read_text() == "a\tb"


def test_a_record_of_format_2_is_understood(tmp_path, monkeypatch):
    (target := tmp_path / "out").write_text("b")
    os.utime(target, ns=(0, 10**18))
    shutil.copytree(SAMPLES / "out.v2.done", tmp_path / ".textnorm" / "out.done")
    monkeypatch.setattr(resume, "identity", lambda path: ["in", 1, 2, 3])
    expected = "2 rows, 1 changed, in 1 file, 1 finished before\nedits: date 3\nempty rows dropped: 4"
    assert str(resume.finished(Path("in"), target, "abc")) == expected
    assert resume.finished(Path("in"), target, "other") is None


def test_a_dry_run_shows_what_it_found_and_writes_nothing(run, tmp_path):
    (tmp_path / "a.csv").write_text("Prices\nt;x\n2 cats;1,5\n;1\na;b;c\n")
    (tmp_path / "p.toml").write_text(
        '[[step]]\nstage = "drop_rows"\ncolumns = "t"\n[[step]]\nlang = "en"\ncolumns = "t"\n'
        '[[step]]\nstage = "expanding"\ncolumns = "x"'
    )
    assert run("run", "p.toml", "a.csv", "-o", "out/", "--dry-run").out.splitlines() == [
        "a.csv",
        "  format: csv",
        "  separator: ';'",
        "  header: line 2",
        "  columns: t, x",
        "  decimal mark of x: comma",
        "  line 3, t: '2 cats' -> 'Two cats'",
        "  line 3, x: '1,5' -> '0.0'",
        "  line 4 is dropped",
        "  line 5 is a bad row: it has 3 fields, and the table 2. Quote any field that holds ';'.",
        "In the sample: 1 row, 1 changed",
        "edits: cardinal 1",
        "bad rows: 1",
        "rows dropped by a step: 1",
        "Nothing was written.",
    ]
    assert "In the sample: 1,000 rows, 1,000 changed" in run(*EN, "-o", "o.txt", "--dry-run", stdin="2\n" * 5000).out
    assert sorted(path.name for path in tmp_path.iterdir()) == ["a.csv", "p.toml"]


def test_the_json_of_a_long_line_comes_in_pieces(en):
    from textnorm.pipeline.text_job import _record_in_pieces

    line = "I have 12 cats. " * 3000
    pieces = [piece for _, piece, _ in _record_in_pieces(en, line)]
    assert len(pieces) > 3
    assert b"".join(pieces).decode() == json.dumps(en.records([line])[0]) + "\n"
