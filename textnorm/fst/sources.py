"""Finds a grammar's source files and hashes them. It needs no pynini, so any install can spot a stale table."""

import hashlib
from pathlib import Path
from typing import NamedTuple

from textnorm.catalog import table_name
from textnorm.errors import GrammarError

SHARED_FOLDER = "common"
_TASKS = ("spoken", "written", "script", "homophones", "scoring", "historical", "lexical", "variants")
_COMPILER = Path(__file__).parent / "build"


class Source(NamedTuple):
    """One task of one language: the module `task`.py in the language's folder."""

    folder: Path
    task: str

    @property
    def table_name(self) -> str:
        return table_name(self.folder.name, self.task)

    def hash(self) -> str:
        """Covers all that decides the table: the language's folder, the shared one, and the compiler."""
        digest = hashlib.sha256()
        for root in (self.folder, self.folder.parent / SHARED_FOLDER, _COMPILER):
            names = (path.relative_to(root).as_posix() for path in root.rglob("*"))
            for name in sorted(names):
                if name.endswith((".py", ".tsv")) and not name.startswith(("examples/", ".")):
                    content = (root / name).read_bytes().replace(b"\r\n", b"\n")
                    digest.update(f"{name}\0{len(content)}\0".encode() + content)
        return digest.hexdigest()


def find_sources(folder: Path) -> list[Source]:
    """The grammars in a language's folder, or else in each folder inside it."""
    if not folder.is_dir():
        raise GrammarError(f"{folder} is not a folder. Name the folder that holds the grammar's spoken.py.")
    found = _in_folder(folder.resolve()) or [
        source for inner in sorted(folder.resolve().iterdir()) for source in _in_folder(inner)
    ]
    if not found:
        modules = ", ".join(f"{task}.py" for task in _TASKS)
        raise GrammarError(f"{folder} holds no grammar. Add a module named for its task: {modules}.")
    return found


def _in_folder(folder: Path) -> list[Source]:
    if folder.name == SHARED_FOLDER:
        return []
    return [Source(folder, task) for task in _TASKS if (folder / f"{task}.py").is_file()]
