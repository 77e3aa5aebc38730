"""`textnorm compile` on a user's own folder."""

import os
import shutil

import pytest

from tests.conftest import SAMPLES

HEAD = "import pynini\nfrom textnorm.fst.build import *\n\ndef grammar():\n"


def test_without_pynini_one_line_names_the_extra(run, tmp_path):
    (tmp_path / "hidden").mkdir()
    (tmp_path / "hidden" / "pynini.py").write_text("raise ImportError")
    environment = os.environ | {"PYTHONPATH": str(tmp_path / "hidden")}
    done = run("compile", SAMPLES / "counting", status=1, env=environment)
    assert done.err.count("\n") == 1
    assert "pip install '.[grammars]'" in done.err


def test_a_folder_with_no_grammar(run):
    assert "holds no grammar" in run("compile", ".", status=1).err
    assert "is not a folder" in run("compile", "nowhere", status=1).err


def test_compile_use_and_notice_a_change(run, tmp_path):
    pytest.importorskip("pynini")
    shutil.copytree(SAMPLES / "counting", tmp_path / "mine")
    assert "stale or missing" in run("compile", "mine", "--check", status=1).err
    assert "compiled" in run("compile", "mine").out
    assert run("normalize", "--grammar", "mine.spoken.tnfst", stdin="a 12\n").out == "a twelve\n"
    assert "current" in run("compile", "mine", "--check").out
    run("compile", "mine", "-o", "again/mine.tnfst")
    assert (tmp_path / "again/mine.tnfst").read_bytes() == (tmp_path / "mine.spoken.tnfst").read_bytes()
    (tmp_path / "mine" / "words.tsv").write_text("new")
    run("compile", "mine", "--check", status=1)


@pytest.mark.parametrize(
    ("body", "message"),
    [
        ("return 1 +", "spoken.py, line 5: SyntaxError"),
        ("return missing", "spoken.py, line 5: NameError"),
        ("return []", "returns a Grammar"),
        ("return Grammar('X', [])", "has no rules"),
        (
            "return Grammar('X', [Rule('a', 'r', text('a') @ text('b'))])",
            "rule 'r' of class 'a': a part of its body matches nothing",
        ),
        ("return Grammar('X', [Rule('a', 'r', cross('a', 'b\\n'))])", "line break"),
        ("return Grammar('X', [Rule('a', 'r', byte_in([200]))])", "part of a character"),
        ("return Grammar('X', [Rule('a', 'r', seq('a', repeat(insert('b'))))])", "without end"),
        ("return Grammar('X', [Rule('a', 'r', 'a', cost=-1)])", "whole number from 0"),
        ("return Grammar('X', [Rule('a', 'r', pynini.accep('a', weight=-1))])", "weight -1"),
        ("return Grammar('X', [Rule('a', 'r', 'a', when={'b': 'c'})])", "option b=c"),
    ],
)
def test_a_faulty_grammar_is_named(run, tmp_path, body, message):
    pytest.importorskip("pynini")
    (tmp_path / "mine").mkdir()
    (tmp_path / "mine" / "spoken.py").write_text(f"{HEAD}    {body}\n")
    assert message in run("compile", "mine", status=1).err
    assert not list(tmp_path.glob("*.tnfst"))
