"""Reads pattern tables: the shared ones, then a language's, which replace or extend them."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import NamedTuple

import pynini

from textnorm.core.errors import GrammarError, unknown
from textnorm.fst.build.builders import numbered_rows

COLUMNS = ("name", "for", "pattern", "cost", "before", "after", "only", "order", "flags")
SHARED_FOLDER = Path(__file__).parent / "patterns"
_FRAMEWORK = SHARED_FOLDER.parent


class PatternError(GrammarError):
    """An error that already names its row."""


class PatternRow(NamedTuple):
    path: Path
    line: int
    cells: dict[str, str]

    @property
    def is_shared(self) -> bool:
        return self.path.is_relative_to(_FRAMEWORK)

    @contextmanager
    def named_in_errors(self) -> Iterator[None]:
        try:
            yield
        except PatternError:
            raise
        except GrammarError as error:
            raise PatternError(f"{self.path}, line {self.line}: {error}") from None
        except pynini.FstOpError:
            cause = "an operator that needs plain text got a pattern that rewrites. Wrap that one in input()."
            raise PatternError(f"{self.path}, line {self.line}: {cause}") from None


class Definitions(NamedTuple):
    """The rows that define each name, and the rows of rules in each family. A family is named for its file."""

    names: dict[str, list[PatternRow]]
    families: dict[str, list[PatternRow]]


def read_definitions(folders: Sequence[Path], columns: Sequence[str] = COLUMNS) -> Definitions:
    """Reads the folders in order, each over those before it."""
    found = Definitions({}, {})
    for folder in folders:
        layer = Definitions({}, {})
        for row in _rows(folder, columns):
            name = row.cells["name"]
            if "/" in name:
                layer.families.setdefault(row.path.stem, []).append(row)
            else:
                inherited = found.names.get(name[:-1], []) if name.endswith("+") else []
                layer.names.setdefault(name.removesuffix("+"), list(inherited)).append(row)
        found.names.update(layer.names)
        found.families.update(layer.families)
    return found


def _rows(folder: Path, columns: Sequence[str]) -> Iterator[PatternRow]:
    try:
        paths = sorted(path for path in folder.iterdir() if path.suffix == ".tsv")
    except FileNotFoundError:
        return
    for path in paths:
        for line, cells in numbered_rows(path):
            for column in cells.keys() - {*columns, ""}:
                raise GrammarError(f"{path}: {unknown('column', column, columns)}")
            yield PatternRow(path, line, dict.fromkeys(columns, "") | cells)
