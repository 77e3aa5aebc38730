"""Runs the examples in the docs.

`console` blocks are commands with their output, and `pycon` blocks are doctests. A block that follows
`<!-- file: NAME -->` is saved under that name first. The blocks of one page share a scratch folder.
"""

import doctest
import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

import textnorm
from tests.conftest import ROOT
from textnorm import catalog
from textnorm.fst.table import load_table

PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]
BLOCK = re.compile(r"^(?:<!-- file: (\S+) -->\n)?```(\w*)\n(.*?)^```", re.MULTILINE | re.DOTALL)


def run_console(block):
    environment = os.environ | {"PATH": f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"}
    for command, expected in re.findall(r"^\$ (.*)\n((?:(?!\$ ).*\n)*)", block, re.MULTILINE):
        done = subprocess.run(
            ["bash", "-c", f"({command}) 2>&1"], capture_output=True, encoding="utf-8", env=environment
        )
        assert doctest.OutputChecker().check_output(expected, done.stdout, doctest.ELLIPSIS), (
            f"{command}\n{done.stdout}"
        )


@pytest.mark.skipif(not shutil.which("bash"), reason="the commands are written for bash")
@pytest.mark.parametrize(
    "page",
    [page for page in PAGES if re.search("```(console|pycon)", page.read_text("utf-8"))],
    ids=lambda page: page.name,
)
def test_examples(page, tmp_path, monkeypatch):
    text = page.read_text(encoding="utf-8")
    for module in re.findall(r"<!-- needs: (\S+) -->", text):
        pytest.importorskip(module)
    shutil.copytree(ROOT / "examples", tmp_path / "examples")
    monkeypatch.chdir(tmp_path)
    names = {}
    for file, language, block in BLOCK.findall(text):
        if file:
            Path(file).parent.mkdir(exist_ok=True, parents=True)
            Path(file).write_text(block, encoding="utf-8")
        elif language == "console":
            run_console(block)
        elif language == "pycon":
            test = doctest.DocTestParser().get_doctest(block, names, page.name, None, 0)
            assert doctest.DocTestRunner(optionflags=doctest.ELLIPSIS).run(test, clear_globs=False).failed == 0
            names = test.globs


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_to_files(page):
    links = re.findall(r"\]\((?!http)([^)#]+)", page.read_text(encoding="utf-8"))
    assert [link for link in links if not (page.parent / link).exists()] == []


def test_ci_runs_the_test_command_of_the_readme():
    (command,) = re.findall(r"^.*bin/pytest$", (ROOT / "README.md").read_text(encoding="utf-8"), re.MULTILINE)
    assert command in (ROOT / ".ci" / "run").read_text(encoding="utf-8")


def test_the_table_of_lithuanian_classes(lt):
    rows = re.findall(
        r"^\| `(\w+)` \| `(.+)` \| (.+) \|$", (ROOT / "docs/lithuanian.md").read_text("utf-8"), re.MULTILINE
    )
    for kind, written, spoken in rows:
        analysis = lt.analyze(written)
        assert (analysis.text, analysis.edits[0].kind) == (spoken, kind)
    assert sorted({row[0] for row in rows}) == load_table(catalog.find("lt", "spoken")).classes


def test_the_tables_of_other_classes():
    page = "".join(path.read_text("utf-8") for path in PAGES)
    rows = re.findall(r"^\| `([a-z]{2}(?:-\w+)?)` \| `(\w+)` \| `(.+)` \| (.+) \|$", page, re.MULTILINE)
    for lang, kind, written, spoken in rows:
        analysis = textnorm.load(lang).analyze(written)
        assert (analysis.text, analysis.edits[0].kind) == (spoken, kind)
    # Only an option brings in the class code.
    classes = {row[1] for row in rows if row[0] == "en"} | {"code"}
    assert sorted(classes) == load_table(catalog.find("en", "spoken")).classes


def test_the_table_of_spoken_options():
    page = (ROOT / "docs/spoken.md").read_text("utf-8")
    rows = re.findall(r"^\| `([\w-]+)=(\w+)` \| `(.+)` \| (.+) \|$", page, re.MULTILINE)
    for name, value, written, spoken in rows:
        assert textnorm.normalize(written, "en", options={name: value}) == spoken
    offered = load_table(catalog.find("en", "spoken")).options
    assert {row[:2] for row in rows} == {(name, value) for name, values in offered.items() for value in values}


def test_the_table_of_languages():
    table = (ROOT / "README.md").read_text("utf-8").partition("## Languages")[2].partition("## ")[0]
    known = {task: catalog.model_languages(task) for task in catalog.MODEL_TASKS}
    for code, task in catalog.tables(plugins=False):
        known.setdefault(task, []).append(code)
    rows = re.findall(r"^\| (`.+) \| (.+) \|$", table, re.MULTILINE)
    listed = {task: codes.split(", ") for tasks, codes in rows for task in re.findall(r"`(\w+)`", tasks)}
    del known["values"], listed["terms"]
    assert listed.pop("scoring") == listed["spoken"] == [code for code in sorted(known.pop("scoring")) if code != "any"]
    assert listed == {task: sorted(code for code in codes if "-" not in code) for task, codes in known.items()}
