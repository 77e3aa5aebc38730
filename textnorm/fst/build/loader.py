"""Runs a grammar's Python module, wherever its folder is."""

import importlib
import os
import sys
import traceback
from importlib.machinery import ModuleSpec
from importlib.util import module_from_spec
from itertools import count
from pathlib import Path
from typing import Any

from textnorm.core.errors import GrammarError
from textnorm.fst.build.compiler import compile_grammar
from textnorm.fst.build.rules import Grammar
from textnorm.fst.sources import SHARED_FOLDER, Source

_READING = ("open", "os.listdir", "os.scandir")
_loads = count()


def load_grammar(source: Source) -> Grammar:
    """The folder's parent becomes a package, so that `from . import x` and `from ..common import y` work."""
    root = source.folder.parent
    package = f"_textnorm_grammars_{next(_loads)}"
    spec = ModuleSpec(package, None, is_package=True)
    spec.submodule_search_locations = [str(root)]
    sys.modules[package] = module_from_spec(spec)
    if "." in source.folder.name:
        raise GrammarError(f"{source.folder}: a grammar's folder cannot have a dot in its name. Rename it.")
    module_path = source.folder / f"{source.task}.py"
    try:
        importlib.invalidate_caches()
        module = importlib.import_module(f"{package}.{source.folder.name}.{source.task}")
        grammar = module.grammar() if hasattr(module, "grammar") else None
    except GrammarError:
        raise
    except Exception as error:
        raise GrammarError(f"{_place(error, root, module_path)}: {type(error).__name__}: {error}") from error
    if not isinstance(grammar, Grammar):
        raise GrammarError(f"{module_path} must define a function grammar() that returns a Grammar.")
    return grammar


def compile_source(source: Source) -> bytes:
    """Returns a grammar's table, which records the files that it read. Only a new process sees them all."""
    opened: list[Any] = []
    # An audit hook sees a file however it is read, and also one that was looked for in vain.
    sys.addaudithook(lambda event, arguments: opened.append(arguments[0]) if event in _READING else None)
    grammar = load_grammar(source)
    paths = {Path(os.path.abspath(each)) for each in opened.copy() if isinstance(each, str | Path)}  # noqa: PTH100
    inputs = sorted(name for path in paths if (name := source.name_of(path)) and not _is_code(path))
    try:
        return compile_grammar(grammar, source.hash(inputs), inputs)
    except (GrammarError, TypeError, AttributeError) as error:
        raise GrammarError(f"{source.folder / source.task}.py: {error}") from error


def _is_code(path: Path) -> bool:
    """Importing lists folders too. Only in a folder of patterns does a new file change a grammar."""
    return (
        path.suffix == ".py"
        or "__pycache__" in path.parts
        or (path.is_dir() and path.name not in ("patterns", "clauses"))
    )


def _place(error: Exception, root: Path, module_path: Path) -> str:
    """The innermost line of the grammar's own code."""
    if isinstance(error, SyntaxError):
        return f"{error.filename}, line {error.lineno}"
    folders = (module_path.parent, root / SHARED_FOLDER)
    for frame in reversed(traceback.extract_tb(error.__traceback__)):
        if any(Path(frame.filename).is_relative_to(folder) for folder in folders):
            return f"{frame.filename}, line {frame.lineno}"
    return str(module_path)
