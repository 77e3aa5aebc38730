"""Runs a grammar's Python module, wherever its folder is."""

import hashlib
import importlib
import sys
import traceback
from importlib.machinery import ModuleSpec
from importlib.util import module_from_spec
from pathlib import Path

from textnorm.core.errors import GrammarError
from textnorm.fst.build.compiler import compile_grammar
from textnorm.fst.build.rules import Grammar
from textnorm.fst.sources import SHARED_FOLDER, Source


def load_grammar(source: Source) -> Grammar:
    """The folder's parent becomes a package, so that `from . import x` and `from ..common import y` work."""
    root = source.folder.parent
    package = "_textnorm_grammars_" + hashlib.sha256(f"{root}{source.hash()}".encode()).hexdigest()[:16]
    if package not in sys.modules:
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
    grammar = load_grammar(source)
    try:
        return compile_grammar(grammar, source.hash())
    except (GrammarError, TypeError, AttributeError) as error:
        raise GrammarError(f"{source.folder / source.task}.py: {error}") from error


def _place(error: Exception, root: Path, module_path: Path) -> str:
    """The innermost line of the grammar's own code."""
    if isinstance(error, SyntaxError):
        return f"{error.filename}, line {error.lineno}"
    folders = (module_path.parent, root / SHARED_FOLDER)
    for frame in reversed(traceback.extract_tb(error.__traceback__)):
        if any(Path(frame.filename).is_relative_to(folder) for folder in folders):
            return f"{frame.filename}, line {frame.lineno}"
    return str(module_path)
