"""Finds a grammar's source files and hashes them. It needs no pynini, so any install can spot a stale table."""

import ast
import hashlib
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from textnorm.catalog import GRAMMAR_TASKS, table_name
from textnorm.core.errors import GrammarError

SHARED_FOLDER = "common"
_COMPILER = Path(__file__).parent / "build"


class Source(NamedTuple):
    """One task of one language: the module `task`.py in the language's folder."""

    folder: Path
    task: str

    @property
    def table_name(self) -> str:
        return table_name(self.folder.name.replace("_", "-"), self.task)

    def hash(self) -> str:
        """Covers all that decides the table: the modules that it imports, their tables, and the compiler."""
        root = self.folder.parent
        modules = _imported(self.folder / f"{self.task}.py")
        folders = {root / module.relative_to(root).parts[0] for module in modules if module.is_relative_to(root)}
        tables = {path for folder in folders for path in folder.rglob("*.tsv") if "examples" not in path.parts[-3:-1]}
        digest = hashlib.sha256()
        for group in modules | tables, set(_COMPILER.glob("*.py")):
            for path in sorted(group, key=Path.as_posix):
                content = path.read_bytes().replace(b"\r\n", b"\n")
                digest.update(f"{path.name}\0{len(content)}\0".encode() + content)
        return digest.hexdigest()


def _imported(module: Path) -> set[Path]:
    """A module, and all that it reaches through relative imports."""
    found, pending = set(), [module]
    while pending:
        if (path := pending.pop()) not in found and path.is_file():
            found.add(path)
            pending += [path.with_name("__init__.py"), *_relative_imports(path)]
    return found


def _relative_imports(module: Path) -> Iterator[Path]:
    try:
        tree = ast.parse(module.read_bytes())
    except (SyntaxError, ValueError):
        return  # running it will name the line
    for node in ast.walk(tree):
        if isinstance(node, ast.ImportFrom) and 0 < node.level <= len(module.parents):
            base = module.parents[node.level - 1].joinpath(*(node.module or "").split("."))
            for path in base, *(base / alias.name for alias in node.names):
                yield from (Path(f"{path}.py"), path / "__init__.py")


def find_sources(folder: Path) -> list[Source]:
    """The grammars in a language's folder, or else in each folder inside it."""
    if not folder.is_dir():
        raise GrammarError(f"{folder} is not a folder. Name the folder that holds the grammar's spoken.py.")
    found = _in_folder(folder.resolve()) or [
        source for inner in sorted(folder.resolve().iterdir()) for source in _in_folder(inner)
    ]
    if not found:
        modules = ", ".join(f"{task}.py" for task in GRAMMAR_TASKS)
        raise GrammarError(f"{folder} holds no grammar. Add a module named for its task: {modules}.")
    return found


def _in_folder(folder: Path) -> list[Source]:
    if folder.name == SHARED_FOLDER:
        return []
    return [Source(folder, task) for task in GRAMMAR_TASKS if (folder / f"{task}.py").is_file()]
