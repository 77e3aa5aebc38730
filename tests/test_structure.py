"""Rules for the package's source that ruff and import-linter cannot state."""

import ast
import re
import shutil
import subprocess
import sys
from collections import Counter
from graphlib import TopologicalSorter
from pathlib import Path

import pytest

from tests.conftest import ROOT

PACKAGE = ROOT / "textnorm"
TREES = {path: ast.parse(path.read_text(encoding="utf-8")) for path in PACKAGE.rglob("*.py")}
# Fitting is the abstract base of the numeric stages that have `fit`. The last two are the pipeline's abstract bases.
PROTOCOL = {"Stage", "TextStage", "LinkingStage", "FrameStage", "FittedStage", "Fitting", "RowFilter", "CountingStage"}


def nodes(kind):
    return [(path, node) for path, tree in TREES.items() for node in ast.walk(tree) if isinstance(node, kind)]


def names_in(node):
    return set(re.findall(r"\w+", ast.unparse(node)))


def test_each_class_name_has_one_meaning():
    sources = (path.read_text(encoding="utf-8") for kind in ("py", "pyx") for path in PACKAGE.rglob(f"*.{kind}"))
    counts = Counter(name for source in sources for name in re.findall(r"^ *(?:cdef )?class (\w+)[(:]", source, re.M))
    assert counts["TextStage"] == counts["Decoder"] == 1
    assert [name for name, count in counts.items() if count > 1] == []


def test_no_private_name_is_imported():
    """A module whose name starts with _ belongs to its folder. Ruff's SLF001 checks attributes."""
    found = []
    for path, node in nodes(ast.ImportFrom):
        for alias in node.names:
            parts = [*node.module.split("."), alias.name]
            for depth in (depth for depth, part in enumerate(parts) if re.match("_[^_]", part)):
                folder = ROOT.joinpath(*parts[:depth])
                if not (folder.is_dir() and path.is_relative_to(folder)):
                    found.append(".".join(parts))
    # Ray has no public way to start without asking cloud metadata addresses where it runs.
    assert found == ["ray._private.node", "ray._private.ray_constants"]


def test_no_module_tests_for_another_modules_concrete_stage():
    homes = {}
    for _ in range(8):  # deeper than any chain of subclasses
        bases = PROTOCOL - {"Stage"} | homes.keys()
        homes |= {node.name: path for path, node in nodes(ast.ClassDef) if bases & {*map(ast.unparse, node.bases)}}
    concrete = {name: path for name, path in homes.items() if name not in PROTOCOL}
    assert concrete.keys() >= {"Chain", "GrammarStage", "Terms", "Function", "ZScore", "CaseMapping"}
    tests = [(path, node) for path, node in nodes(ast.Call) if ast.unparse(node.func) in ("isinstance", "issubclass")]
    tests += [(path, node) for path, node in nodes(ast.Compare) if ast.unparse(node.left).startswith("type(")]
    tests += [(path, node.cls) for path, node in nodes(ast.MatchClass)]
    found = [(path.name, name) for path, node in tests for name in names_in(node) if concrete.get(name, path) != path]
    assert found == []


def test_no_module_imports_a_package_that_imports_it():
    """import-linter compares siblings, and so misses a circle through an __init__.py."""
    graph = pytest.importorskip("grimp").build_graph("textnorm", cache_dir=None)
    imports = {module: graph.find_modules_directly_imported_by(module) for module in graph.modules}
    assert set(TopologicalSorter(imports).static_order()) == graph.modules


def test_import_linter_finds_a_circle_inside_a_function(tmp_path):
    pytest.importorskip("importlinter")
    shutil.copytree(PACKAGE, tmp_path / "textnorm", ignore=shutil.ignore_patterns("*.so", "*.c", "*.tnfst", "*.pyc"))
    shutil.copy(ROOT / "pyproject.toml", tmp_path)
    with (tmp_path / "textnorm/evaluation/report.py").open("a") as source:
        source.write("\n\ndef late():\n    from textnorm.evaluation import result\n")
    command = shutil.which("lint-imports", path=Path(sys.executable).parent)
    done = subprocess.run([command, "--no-cache"], cwd=tmp_path, capture_output=True, encoding="utf-8")
    assert done.returncode == 1
    assert "No cycles are allowed in textnorm.evaluation." in done.stdout
