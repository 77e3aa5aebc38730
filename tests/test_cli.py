import contextlib
import gzip
import json
import os
import signal
import subprocess
import sys
import time

import pytest

import textnorm
from tests.conftest import COMMAND

LT = ("normalize", "--lang", "lt")
TEXT, SPOKEN = "Žąsys: 2 poros\n\nper 3 dienas\n", "Žąsys: dvi poros\n\nper tris dienas\n"
posix = pytest.mark.skipif(os.name != "posix", reason="needs POSIX signals, limits or terminals")


def start(*arguments, **options):
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
    return subprocess.Popen([*COMMAND, *LT, *map(str, arguments)], **pipes | options)


def test_version_and_languages(run):
    assert run("--version").out == f"textnorm {textnorm.__version__}\n"
    assert "lt  Lithuanian" in run("languages").out
    assert "option ordinals: plain, pronominal" in run("languages", "-v").out


def test_unknown_language_or_task_lists_the_known_ones(run):
    assert "lt, " in run("normalize", "--lang", "zz", status=2).err
    assert "spoken, variants, written" in run(*LT, "--task", "x", status=2).err


def test_explain(run):
    lines = run("explain", "--lang", "lt", "[b]\x1b per 3 dienas").out.splitlines()
    assert lines[0] == "[b]\\x1b per tris dienas"
    assert lines[2].split() == ["9:10", "3", "tris", "cardinal", "whole.fem.acc"]


def test_flags_reach_the_stage(run, tmp_path):
    (tmp_path / "my.tsv").write_text("ES\tSąjunga\n", encoding="utf-8")
    flags = "--skip", "money", "--lexicon", "my.tsv", "--option", "ordinals=pronominal"
    assert run(*LT, *flags, stdin="ES 5 € 3 aukšte").out == "Sąjunga 5 € trečiajame aukšte"


def test_json_lines(run):
    lines = run(*LT, "--json", stdin="ą 2\u2028\r\n\r\n").out.splitlines()
    edit = {"start": 2, "end": 3, "output_start": 2, "output_end": 4, "original": "2", "replacement": "du"}
    assert list(map(json.loads, lines)) == [
        {"source": "ą 2\u2028", "text": "ą du\u2028", "edits": [edit | {"kind": "cardinal", "rule": "whole.masc.nom"}]},
        {"source": "", "text": "", "edits": []},
    ]


@pytest.mark.parametrize("ending", ["\n", "\r\n", "\r"])
@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-32"])
def test_encodings_and_line_endings(run, encoding, ending):
    assert run(*LT, stdin=TEXT.replace("\n", ending).encode(encoding)).out == SPOKEN.replace("\n", ending)


def test_a_likely_encoding_is_named(run):
    assert "--encoding cp1257" in run(*LT, stdin=TEXT.encode("cp1257"), status=1).err


@pytest.mark.parametrize("encoding", ["cp1257", "utf-16-be"])
def test_another_encoding_is_read(run, encoding):
    assert run(*LT, "--encoding", encoding, stdin=TEXT.encode(encoding)).out == SPOKEN


def test_bad_bytes_name_their_line_and_leave_the_output_alone(run, tmp_path):
    (tmp_path / "in.txt").write_bytes(b"5\r\n" * 400_000 + b"\xfe\n")
    (tmp_path / "out.txt").write_text("old")
    assert "in.txt, line 400001: byte 0xFE" in run(*LT, "in.txt", "-o", "out.txt", status=1).err
    assert (tmp_path / "out.txt").read_text() == "old"
    assert len(list(tmp_path.iterdir())) == 2


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["missing.txt"], "cannot read missing.txt"),
        (["."], "no files found in ."),
        (["a.csv"], "name a --column"),
        (["-o", "no/out.txt"], "cannot write no/out.txt"),
        (["--encoding", "base64"], "unknown encoding"),
        (["--option", "ordinals"], "NAME=VALUE"),
    ],
)
def test_wrong_arguments(tmp_path, arguments, message):
    done = subprocess.run([*COMMAND, *LT, *arguments], input="5", capture_output=True, text=True, cwd=tmp_path)
    assert (done.returncode > 0, done.stdout, done.stderr.count("\n")) == (True, "", 1)
    assert message in done.stderr


def test_several_files_keep_their_lines_apart(run, tmp_path):
    for name, content in {"a": "a 1", "b": "", "c": "a 2\n", "d": "a 3"}.items():
        (tmp_path / name).write_text(content)
    assert run(*LT, *"abcd").out == "a vienas\na du\na trys"


def test_threads_change_nothing(run, lt):
    text = "".join(f"eilutė {number} kg\n" for number in range(150_000))
    assert run(*LT, "--threads", 1, stdin=text).out == run(*LT, "--threads", 4, stdin=text).out == lt(text)


@posix
def test_output_may_name_the_input_through_a_link(run, tmp_path):
    path = tmp_path / "text.txt"
    path.write_text(TEXT, encoding="utf-8")
    path.chmod(0o640)
    (tmp_path / "link").symlink_to(path)
    run(*LT, "text.txt", "-o", "link")
    assert (path.read_text(encoding="utf-8"), path.stat().st_mode & 0o777) == (SPOKEN, 0o640)


def test_appending_to_the_input_is_refused(tmp_path):
    (tmp_path / "a.txt").write_text("5\n")
    with (tmp_path / "a.txt").open("ab") as stream, start(tmp_path / "a.txt", stdout=stream) as process:
        assert b"use -o" in process.communicate(timeout=60)[1]
    assert (tmp_path / "a.txt").read_text() == "5\n"


@posix
def test_a_failed_write_keeps_the_old_file(run, tmp_path):
    import resource

    (tmp_path / "out.txt").write_text("old")
    done = run(
        *LT,
        "-o",
        "out.txt",
        stdin=TEXT * 1000,
        status=1,
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (4096, 4096)),
    )
    assert "cannot write out.txt" in done.err
    assert [path.read_text() for path in tmp_path.iterdir()] == ["old"]


@pytest.mark.parametrize("flags", [["--threads", "1"], ["--threads", "2"], ["--json"]])
def test_a_line_in_a_pipe_is_answered_at_once(flags):
    with start(*flags) as process:
        for written, spoken in (b"1\n", b"vienas"), (b"per 3 dienas\n", b"per tris dienas"):
            process.stdin.write(written)
            process.stdin.flush()
            assert spoken in process.stdout.readline()


def test_a_gzip_line_in_a_pipe_is_answered_at_once():
    with start() as process, gzip.open(process.stdin, "wb") as packed:
        for written, spoken in (b"1\n", b"vienas"), (b"per 3 dienas\n", b"per tris dienas"):
            packed.write(written)
            packed.flush()
            assert spoken in process.stdout.readline().lower()


@posix
@pytest.mark.parametrize("threads", [1, 2])
def test_a_closed_pipe_ends_quietly(tmp_path, threads):
    (tmp_path / "in.txt").write_text(TEXT * 200_000, encoding="utf-8")
    with start(tmp_path / "in.txt", "--threads", threads) as process:
        process.stdout.readline()
        process.stdout.close()
        assert process.stderr.read() == b""


@posix
@pytest.mark.parametrize("threads", [1, 2])
@pytest.mark.parametrize("stop", ["SIGINT", "SIGTERM"])
def test_an_interrupt_ends_quietly_and_leaves_no_file(tmp_path, threads, stop):
    number = getattr(signal, stop)
    with start(
        "-o", tmp_path / "out.txt", "--threads", threads, preexec_fn=lambda: signal.signal(number, signal.SIG_DFL)
    ) as process:
        process.stdin.write(b"5\n")
        process.stdin.flush()
        while not any(path.stat().st_size for path in tmp_path.iterdir()):
            assert process.poll() is None
            time.sleep(0.02)
        process.send_signal(number)
        assert (process.wait(60), process.stderr.read().strip()) == (128 + number, b"")
    assert list(tmp_path.iterdir()) == []


@posix
def test_progress_shows_on_a_terminal(tmp_path):
    screen, terminal = os.openpty()
    environment = {"TERM": "xterm", "PYTHONPATH": os.pathsep.join(sys.path), "LC_ALL": "C.UTF-8"}
    with start("-o", tmp_path / "out.txt", stderr=terminal, env=environment) as process:
        os.set_blocking(screen, False)
        shown = b""
        for _ in range(600):
            process.stdin.write(b"5\n")
            process.stdin.flush()
            time.sleep(0.05)
            with contextlib.suppress(BlockingIOError):
                shown += os.read(screen, 1 << 16)
            if b"bytes" in shown:
                break
    os.close(screen)
    os.close(terminal)
    assert b"bytes" in shown
