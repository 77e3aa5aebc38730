"""`textnorm compile` on a user's own folder."""

import os
import re
import shutil
import subprocess

import pytest

from tests.conftest import COMMAND, ROOT, SAMPLES
from textnorm.fst.sources import find_sources

HEAD = "import pynini\nfrom textnorm.fst.build import *\nfrom textnorm.grammar.edges import *\ndef grammar():\n"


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
    with (tmp_path / "mine" / "spoken.py").open("a") as code:
        code.write("\nNEW = 1\n")
    run("compile", "mine", "--check", status=1)


@pytest.fixture(scope="module")
def compiled(tmp_path_factory):
    """A language on the framework, with its tables beside it."""
    pytest.importorskip("pynini")
    folder = tmp_path_factory.mktemp("compiled")
    shutil.copytree(SAMPLES / "animate", folder / "mine")
    subprocess.run([*COMMAND, "compile", "mine"], cwd=folder, check=True)
    return folder


@pytest.mark.parametrize(
    ("file", "added", "stale"),
    [
        ("spoken.py", "# a comment\n'a docstring'\n", ""),
        ("tables/units.tsv", "# a comment\n\n", ""),
        ("tables/unread.tsv", "a\tb\n", ""),
        ("examples/spoken/new.tsv", "a\tb\n", ""),
        ("unused.py", "NEW = 1\n", ""),
        ("spoken.py", "NEW = 1\n", "spoken"),
        ("language.py", "NEW = 1\n", "spoken written"),
        ("tables/units.tsv", "b\t{bat}\n", "spoken written"),
        ("tables/symbols.tsv", "symbol\twhere\treading\n", "spoken"),
        ("patterns/new.tsv", "name\tpattern\n", "spoken"),
    ],
)
def test_only_what_a_table_is_built_from_makes_it_stale(compiled, tmp_path, file, added, stale):
    shutil.copytree(compiled, tmp_path, dirs_exist_ok=True)
    (tmp_path / "mine" / file).parent.mkdir(parents=True, exist_ok=True)
    with (tmp_path / "mine" / file).open("a") as changed:
        changed.write(added)
    sources = find_sources(tmp_path / "mine")
    assert [each.task for each in sources if not each.is_compiled_in(tmp_path / each.table_name)] == stale.split()


@pytest.mark.parametrize(
    ("file", "added", "stale"),
    [
        ("fst/build/matcher.py", "# a comment\n", []),
        ("fst/stage.py", "NEW = 1\n", []),
        ("grammar/patterns/codes.tsv", "# a comment\n", []),
        ("grammar/patterns/codes.tsv", "new\tdigit\n", ["spoken"]),
        ("grammar/inverse.py", "NEW = 1\n", ["written"]),
        ("fst/build/matcher.py", "NEW = 1\n", ["spoken", "written"]),
        ("core/words.py", "NEW = 1\n", ["spoken", "written"]),
    ],
)
def test_a_change_to_the_framework_makes_its_users_stale(compiled, tmp_path, file, added, stale):
    shutil.copytree(ROOT / "textnorm", tmp_path / "textnorm", ignore=shutil.ignore_patterns("*.c", "*.tnfst"))
    with (tmp_path / "textnorm" / file).open("a") as changed:
        changed.write(added)
    command = [*COMMAND, "compile", compiled / "mine", "-o", compiled, "--check"]
    done = subprocess.run(command, cwd=tmp_path, capture_output=True, encoding="utf-8")
    assert (re.findall(r"mine\.(\w+)\.tnfst", done.stderr), done.returncode) == (stale, bool(stale))


def test_one_faulty_grammar_stops_the_others(run, tmp_path):
    pytest.importorskip("pynini")
    (tmp_path / "mine").mkdir()
    (tmp_path / "mine" / "spoken.py").write_text("import os\nos.abort()\n")
    (tmp_path / "mine" / "written.py").write_text("import time\ntime.sleep(1000)\n")
    assert "spoken.py: its process died" in run("compile", "mine", status=1).err


def test_a_grammar_of_the_first_release_still_compiles(run, tmp_path):
    pytest.importorskip("pynini")
    shutil.copytree(ROOT / "grammars" / "common", tmp_path / "grammars" / "common")
    shutil.copytree(SAMPLES / "eo.v1", tmp_path / "grammars" / "eo")
    run("compile", "grammars")
    line = "D-ro Zamenhof pagis 21,50 € por 2300 km, ktp.\n"
    assert run("normalize", "--grammar", "eo.spoken.tnfst", stdin=line).out == (
        "Doktoro Zamenhof pagis dudek unu eŭroj kaj kvindek cendoj por du mil tricent kilometroj, kaj tiel plu.\n"
    )
    assert run("normalize", "--grammar", "eo.written.tnfst", stdin="por du mil kilometroj\n").out == "por 2000 km\n"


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
        ("return Grammar('X', [Rule('a', 'r', seq('a', WORD_END))])", "body holds a word edge"),
        ("return Grammar('X', [Rule('a', 'r', 'a', after=Context(seq(WORD_END, 'b')))])", "last in a right cue"),
    ],
)
def test_a_faulty_grammar_is_named(run, tmp_path, body, message):
    pytest.importorskip("pynini")
    (tmp_path / "mine").mkdir()
    (tmp_path / "mine" / "spoken.py").write_text(f"{HEAD}    {body}\n")
    assert message in run("compile", "mine", status=1).err
    assert not list(tmp_path.glob("*.tnfst"))
