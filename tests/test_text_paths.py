"""A text file is one document, and gives the same result by every route through the runner."""

import json
import subprocess
import sys

import polars as pl
import pytest
from demo_plugin.protocol import Ditto

import textnorm
from tests.conftest import SAMPLES
from textnorm import Pipeline, Step

VOCABULARY = SAMPLES / "vocabulary.tsv"
TERMS = ("normalize", "--task", "terms", "--vocabulary", VOCABULARY)
# The second file never defines its abbreviation, so it must stay.
TEXTS = {"a.txt": "WD\nWilson disease (WD)\nWD\n", "b.txt": "WD\n"}
LINKED = {"a.txt": "WD\nWilson disease\nWilson disease\n", "b.txt": "WD\n"}


def write_texts(folder):
    folder.mkdir()
    for name, text in TEXTS.items():
        (folder / name).write_text(text)


def read_texts(folder):
    return {path.name: path.read_text() for path in folder.glob("*.txt")}


@pytest.fixture(autouse=True)
def _inputs(tmp_path):
    write_texts(tmp_path / "in")
    (tmp_path / "my.tsv").write_text("ES\n")


@pytest.mark.parametrize("flags", [[], ["--lexicon", "my.tsv"]], ids=["plain", "lexicon"])
def test_an_abbreviation_holds_in_one_output(run, tmp_path, flags):
    expected = "".join(LINKED.values())
    assert run(*TERMS, *flags, "in").out == expected
    assert run(*TERMS, *flags, stdin=TEXTS["a.txt"]).out == LINKED["a.txt"]
    lines = run(*TERMS, *flags, "in", "--json").out.splitlines()
    assert [json.loads(line)["text"] for line in lines] == expected.splitlines()
    run(*TERMS, *flags, "in", "-o", "all.txt")
    assert (tmp_path / "all.txt").read_text() == expected


@pytest.mark.parametrize("flags", [[], ["--lexicon", "my.tsv"], ["--on-error", "reject"]], ids=str)
def test_an_abbreviation_holds_in_a_folder(run, tmp_path, flags):
    assert run(*TERMS, *flags, "in", "-o", "out/").err == "4 rows, 2 changed, in 2 files\nedits: terms 2\n"
    assert read_texts(tmp_path / "out") == LINKED


def test_an_abbreviation_holds_in_a_pipeline_across_batches(run, tmp_path, monkeypatch):
    monkeypatch.setattr("textnorm.io.tables.base.BATCH_ROWS", 1)
    pipeline = Pipeline([Step(textnorm.load(task="terms", vocabulary=VOCABULARY), "text"), Step(str.strip, "text")])
    pipeline.run(tmp_path / "in", tmp_path / "out")
    pipeline.save(tmp_path / "saved")
    run("run", "saved", "in", "-o", "again", "--allow-code")
    assert read_texts(tmp_path / "out") == read_texts(tmp_path / "again") == LINKED
    pipeline.run(tmp_path / "in/a.txt", tmp_path / "a.jsonl")
    assert pl.read_ndjson(tmp_path / "a.jsonl")["text"].to_list() == LINKED["a.txt"].splitlines()


def test_a_plugins_stream_gets_lines_but_not_the_rows_of_a_table(tmp_path):
    (tmp_path / "in/a.txt").write_text('one\n"\n')
    (tmp_path / "in/b.txt").write_text('"\n')
    pl.DataFrame({"text": ["one", '"']}).write_parquet(tmp_path / "in/c.parquet")
    Pipeline([Step(Ditto(), "text")]).run(tmp_path / "in", tmp_path / "out")
    assert read_texts(tmp_path / "out") == {"a.txt": "one\none\n", "b.txt": '"\n'}
    assert pl.read_parquet(tmp_path / "out/c.parquet")["text"].to_list() == ["one", '"']


def test_a_folder_of_texts_resumes_until_the_vocabulary_changes(run, tmp_path):
    command = "normalize", "--task", "terms", "--vocabulary", "own.tsv", "in", "-o", "out/"
    for name in "first", "other":
        (tmp_path / "own.tsv").write_text(f"1\t{name}\n1\tWD\n")
        assert "finished before" not in run(*command).err
        assert "2 finished before" in run(*command).err
        assert (tmp_path / "out/b.txt").read_text() == f"{name}\n"


@pytest.mark.parametrize("output", ["-", "all.txt", "out/"])
def test_plain_text_needs_no_polars(tmp_path, output):
    command = [sys.executable, "-X", "importtime", "-m", "textnorm", "normalize", "-l", "lt", "in", "-o", output]
    imported = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True, check=True).stderr.split()
    assert "textnorm.pipeline.files" in imported
    assert not {"polars", "numpy"} & set(imported)
