"""Finds grammars, and tells whether their tables are current. It needs no pynini, so any install can do that."""

import ast
import hashlib
from collections.abc import Iterable, Iterator
from functools import cache
from pathlib import Path
from typing import NamedTuple

from textnorm.catalog import GRAMMAR_TASKS, table_name
from textnorm.core.errors import GrammarError, TableError
from textnorm.fst.table import load_table

SHARED_FOLDER = "common"
PACKAGE = Path(__file__).resolve().parent.parent
FRAMEWORK = PACKAGE / "grammar"
# The code of this package that decides what a table holds
_BUILDING = (FRAMEWORK, PACKAGE / "fst" / "build", PACKAGE / "core" / "words.py")
_COMPILER = PACKAGE / "fst" / "build" / "compiler.py"


class Source(NamedTuple):
    """One task of one language: the module `task`.py in the language's folder."""

    folder: Path
    task: str

    @property
    def table_name(self) -> str:
        return table_name(self.folder.name.replace("_", "-"), self.task)

    def name_of(self, path: Path) -> str | None:
        """Returns the name under which a table records a file that was read, or None if it is no source."""
        for prefix, folder in self._places().items():
            if path.is_relative_to(folder):
                return f"{prefix}:{path.relative_to(folder).as_posix()}"
        return None

    def _places(self) -> dict[str, Path]:
        return {"framework": FRAMEWORK, "grammar": self.folder, "beside": self.folder.parent}

    def hash(self, inputs: Iterable[str] = ()) -> str:
        """Covers the code that the task's module imports, the compiler, and the named inputs. Comments do not count."""
        contents = sorted(_code(path) for path in _imported([self.folder / f"{self.task}.py", _COMPILER]))
        for name in inputs:
            prefix, _, rest = name.partition(":")
            contents.append(f"{name}\0{_data(self._places().get(prefix, self.folder) / rest)}")
        return hashlib.sha256(repr(contents).encode()).hexdigest()

    def is_compiled_in(self, path: Path) -> bool:
        """Returns whether the table at `path` was compiled from the sources as they are now."""
        try:
            table = load_table(path)
        except TableError:
            return False
        return table.source_hash == self.hash(table.inputs)


def _data(path: Path) -> object:
    """Returns what counts in a file or a folder. That one is missing counts too, since a table may be optional."""
    if path.is_dir():
        return sorted(each.name for each in path.glob("*.tsv"))
    if not path.is_file():
        return None
    if path.suffix != ".tsv":
        return path.read_bytes()
    return [line for line in path.read_bytes().splitlines() if line.strip() and not line.startswith(b"# ")]


@cache
def _parsed(code: bytes) -> ast.Module:
    try:
        return ast.parse(code)
    except (SyntaxError, ValueError):
        return ast.Module([], [])  # running it will name the line


def _code(module: Path) -> str:
    outline, tables = _summary(module.read_bytes())
    return f"{module.name}\0{outline}\0{[_data(module.parent / name) for name in tables]}"


@cache
def _summary(code: bytes) -> tuple[str, list[str]]:
    """Returns a module's outline and the tables that it names, since pynini can open those where nothing sees it."""
    tree = _parsed(code)
    names = (node.value for node in ast.walk(tree) if isinstance(node, ast.Constant) and isinstance(node.value, str))
    return str(_outline(tree)), [name for name in names if name.endswith(".tsv") and name.isprintable()]


def _outline(node: object) -> object:
    """Returns a syntax tree without docstrings, and without the empty fields that vary with the version of Python."""
    if isinstance(node, list):
        return [
            _outline(each) for each in node if not isinstance(each, ast.Expr) or type(each.value) is not ast.Constant
        ]
    if isinstance(node, ast.AST):
        fields = [(name, _outline(value)) for name, value in ast.iter_fields(node) if value not in (None, [])]
        return type(node).__name__, fields
    return node


def _imported(modules: list[Path]) -> set[Path]:
    """Returns the modules, and all that they reach by relative imports or import from the code that builds tables."""
    found = set()
    while modules:
        if (path := modules.pop()) not in found and path.is_file():
            found.add(path)
            modules += [] if path.is_relative_to(PACKAGE) else [path.with_name("__init__.py")]
            modules += _imports(path, path.read_bytes())
    return found


@cache
def _imports(module: Path, code: bytes) -> list[Path]:
    return [target for node in ast.walk(_parsed(code)) for target in _targets(module, node)]


def _targets(module: Path, node: ast.AST) -> Iterator[Path]:
    if isinstance(node, ast.ImportFrom) and 0 < node.level <= len(module.parents):
        base = module.parents[node.level - 1].joinpath(*(node.module or "").split("."))
        for path in base, *(base / alias.name for alias in node.names):
            yield from (Path(f"{path}.py"), path / "__init__.py")
    elif isinstance(node, ast.ImportFrom | ast.Import):
        prefix = f"{node.module}." if isinstance(node, ast.ImportFrom) else ""
        for alias in node.names:
            yield from (path for path in _defining(prefix + alias.name) if any(map(path.is_relative_to, _BUILDING)))


def _defining(name: str) -> Iterator[Path]:
    """Yields the module that defines a dotted name. A package's index counts only for the name that is asked for."""
    path = PACKAGE.parent.joinpath(*name.split("."))
    yield from (path.with_suffix(".py"), Path(f"{path.parent}.py"), path / "__init__.py")
    if (index := path.parent / "__init__.py").is_file():
        for node in _parsed(index.read_bytes()).body:
            if isinstance(node, ast.ImportFrom) and any(path.name in (alias.name, "*") for alias in node.names):
                yield PACKAGE.parent.joinpath(*str(node.module).split(".")).with_suffix(".py")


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
