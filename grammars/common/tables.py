"""The tables in a language's folder."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path

from textnorm.fst.build import Fst, read_table

from .latin import any_case

Row = dict[str, str]


@dataclass(frozen=True, eq=False)
class Tables:
    """`respelled` replaces pieces of text in every cell, for a variety that differs only in spelling."""

    folder: Path
    respelled: Mapping[str, str] = field(default_factory=dict)

    @cache  # noqa: B019 - a language's tables live as long as the process
    def rows(self, name: str) -> list[Row]:
        rows = read_table(self.folder / f"{name}.tsv")
        for old, new in self.respelled.items():
            rows = [{column: cell.replace(old, new) for column, cell in row.items()} for row in rows]
        return rows

    def listed(self, name: str, *roles: str) -> list[str]:
        """The words that have one of the roles in a table of word lists; with no role, all of them."""
        rows = [row for row in self.rows(name) if not roles or row["role"] in roles]
        return list(dict.fromkeys(word.replace("_", " ") for row in rows for word in row["words"].split()))

    @cache  # noqa: B019
    def words(self, *roles: str) -> Fst:
        """Accepts the words of words.tsv that have one of the roles, in any case."""
        return any_case(self.listed("words", *roles))

    def names(self, column: str) -> dict[int, str]:
        """One column of numbers.tsv, by value."""
        return {int(row["value"]): row[column] for row in self.rows("numbers") if row[column]}

    def word(self, role: str) -> str:
        """The first word with a role, or none."""
        return next(iter(self.listed("words", role)), "")


def forms_in(cell: str) -> list[str]:
    """The ways to write something, which a cell parts with commas."""
    return cell.split(", ") if cell else []
