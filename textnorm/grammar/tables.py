"""The tables in a language's folder."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path

from textnorm.core.errors import GrammarError
from textnorm.fst.build import Fst, one_of, read_table
from textnorm.grammar.alphabet import in_any_case

Row = dict[str, str]


class _RowOfFile(Row):
    def __init__(self, cells: Row, path: Path) -> None:
        super().__init__(cells)
        self._path = path

    def __missing__(self, column: str) -> str:
        raise GrammarError(f"{self._path} has no column {column!r}. Add it to the header.")


@dataclass(frozen=True, eq=False)
class Tables:
    """Args:
    folder: Holds the tables. The language's patterns are in the folder `patterns` beside it.
    respelled: Pieces of text to replace in every cell, for a variety that differs in spelling.
    base: The tables of the language that this one is a variety of. They serve where it has none of its own.
    variety: Chooses among the rows that list varieties in a column of that name.
    """

    folder: Path
    respelled: Mapping[str, str] = field(default_factory=dict)
    base: "Tables | None" = None
    variety: str = ""

    @property
    def pattern_folders(self) -> list[Path]:
        return [*(self.base.pattern_folders if self.base else []), self.folder.parent / "patterns"]

    @cache  # noqa: B019 - a language's tables live as long as the process
    def rows(self, name: str) -> list[Row]:
        """Returns a table's rows. A table that the language lacks has none."""
        path = self.folder / f"{name}.tsv"
        try:
            rows = read_table(path)
        except FileNotFoundError:
            rows = self.base.rows(name) if self.base else []
        rows = [row for row in rows if self.variety in (row.pop("variety", "").split() or [self.variety])]
        for old, new in self.respelled.items():
            rows = [{column: cell.replace(old, new) for column, cell in row.items()} for row in rows]
        return [_RowOfFile(row, path) for row in rows]

    def listed(self, name: str, *roles: str) -> list[str]:
        """Returns the words that have one of the roles in a table of word lists. With no role, returns them all."""
        rows = [row for row in self.rows(name) if not roles or row["role"] in roles]
        return list(dict.fromkeys(word.replace("_", " ") for row in rows for word in row["words"].split()))

    def words(self, *roles: str) -> Fst:
        """Accepts the words of words.tsv that have one of the roles, with or without capitals."""
        return one_of(in_any_case(self.listed("words", *roles)))

    def names(self, column: str) -> dict[int, str]:
        """Returns one column of numbers.tsv, by value."""
        return {int(row["value"]): row[column] for row in self.rows("numbers") if row.get(column)}

    def word(self, role: str) -> str:
        """Returns the first word with a role, or an empty string."""
        return next(iter(self.listed("words", role)), "")


SHARED = Tables(Path(__file__).parent / "data")


def forms_in(cell: str) -> list[str]:
    """Returns the spellings in a cell, which are separated by commas."""
    return cell.split(", ") if cell else []
