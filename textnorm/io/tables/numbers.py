"""Numbers that were saved as text, with a decimal point or a decimal comma."""

from collections.abc import Iterable, Mapping
from contextlib import suppress

import polars as pl

from textnorm.core.errors import InputError

_MISSING = ["", "na", "n/a", "#n/a", "null", "none"]
_GAPS = "[ \u00a0\u202f\u2009'’]"
_AMBIGUOUS = r"^[-+]?[1-9]\d{0,2}[.,]\d{3}$"  # a thousand and more, or three decimals
MIXED = "mixed"  # the mark of a column that shows both


def _written_with(mark: str) -> str:
    grouping = "[,]" if mark == "." else "[.]"
    whole = rf"(\d*|[1-9]\d{{0,2}}(({grouping}|{_GAPS})\d{{2,3}})*({grouping}|{_GAPS})\d{{3}})"
    return rf"^[-+]?{whole}([{mark}]\d*)?([eE][-+]?\d+)?$"


def _tidied(cells: pl.Series) -> pl.Series:
    return cells.str.strip_chars().str.replace("−", "-", literal=True)


def _telling(cells: pl.Series) -> dict[str, int]:
    """Counts the cells that can be read with only one of the marks."""
    cells = _tidied(cells.filter(cells.str.contains_any([",", "."])))
    commas, points = (cells.str.contains(_written_with(mark)) for mark in ",.")
    return {",": int((commas & ~points).sum()), ".": int((points & ~commas).sum())}


def decimal_mark(cells: pl.Series, separator: str = "") -> str:
    """Returns the mark that most of the telling cells have, or "" if nothing shows it. This is only for writing."""
    counts = _telling(cells)
    if counts[","] != counts["."]:
        return max(counts, key=counts.__getitem__)
    return "," if separator == ";" and cells.str.contains(r"^\s*[-+]?\d+,\d+\s*$").any() else ""


def shown_mark(cells: pl.Series) -> str:
    """Returns the mark that a column's own cells show, which may be MIXED, or "" if they show none."""
    return combined_mark(mark for mark, count in _telling(cells).items() if count)


def combined_mark(marks: Iterable[str]) -> str:
    found = set(marks) - {""}
    return MIXED if len(found) > 1 else next(iter(found), "")


class NumberReader:
    """Parses the text columns of one file or frame, batch after batch.

    Only a cell such as 1,234 or 1.234 is in doubt. It goes by the mark that was `given` for its column, or else by
    the one that the column shows, or else by the one that was `fitted`. Other columns never make it a thousand.
    """

    def __init__(self, given: Mapping[str, str], fitted: Mapping[str, str], separator: str = "") -> None:
        self._given, self._fitted = given, fitted
        # Spreadsheets separate fields with semicolons where the comma is taken.
        self._has_semicolons = separator == ";"
        self.marks: dict[str, str] = {}  # what each column has shown so far
        self._doubtful: dict[str, tuple[str, str]] = {}  # a column's first cell in doubt, and the mark it was given

    def observe(self, frame: pl.DataFrame) -> None:
        for column in frame:
            name = column.name
            if self.marks.get(name) == "." and not column.str.contains(",", literal=True).any():
                continue
            self.marks[name] = self._given.get(name) or combined_mark([self.marks.get(name, ""), shown_mark(column)])
            cell, mark = self._doubtful.get(name, ("", ""))
            if cell and self.marks[name] not in ("", mark):
                raise _in_doubt(name, cell, "Later rows write their numbers another way. ")

    def mark(self, column: pl.Series) -> str:
        """Returns the mark by which the doubtful cells of an observed column are read."""
        name = column.name
        if (shown := self._given.get(name) or self.marks.get(name, "")) in (",", "."):
            return shown
        own = shown or self._fitted.get(name, "")
        cells = _tidied(column)
        if (doubtful := cells.filter(cells.str.contains(_AMBIGUOUS))).is_empty():
            return own if own != MIXED else ""
        has_comma = doubtful.str.contains(",", literal=True)
        if own == "." and self._has_semicolons and has_comma.any():
            own = MIXED
        elif not own:
            others = {mark for each, mark in self.marks.items() if each != name} - {""}
            if has_comma.all() and (others == {","} or (self._has_semicolons and not others)):
                own = ","
            elif not has_comma.any() and others <= {"."}:
                own = "."
        if own not in (",", ".") or self._doubtful.setdefault(name, (doubtful[0], own))[1] != own:
            raise _in_doubt(name, doubtful[0])
        return own

    def parsed(self, column: pl.Series) -> pl.Series:
        return parsed(column, self.mark(column))

    def used(self) -> dict[str, str]:
        """Returns the mark that each column has been read by, where that is known."""
        marks = {name: mark for name, (_, mark) in self._doubtful.items()}
        return marks | {name: mark for name, mark in self.marks.items() if mark in (",", ".")}

    def decided(self) -> dict[str, str]:
        """Returns the marks that a fit stores. A point that was only assumed is not among them."""
        commas = {name: mark for name, (_, mark) in self._doubtful.items() if mark == ","}
        return commas | {name: mark for name, mark in self.marks.items() if mark and not self._given.get(name)}


def sampled_marks(sample: pl.DataFrame, separator: str = "") -> dict[str, str]:
    """Returns the marks that a fit stores for the text columns of a sample."""
    texts, reader = sample.select(pl.selectors.string()), NumberReader({}, {}, separator)
    reader.observe(texts)
    for column in texts:
        with suppress(InputError):  # the fit itself reports it, with its line
            reader.mark(column)
    return reader.decided()


def _in_doubt(name: str, cell: str, cause: str = "") -> InputError:
    return InputError(
        f"in the column {name!r}, the {'comma' if ',' in cell else 'point'} of {cell!r} may mark decimals or "
        f'thousands. {cause}Give the step decimal = "," or decimal = ".".'
    )


def parsed(column: pl.Series, mark: str) -> pl.Series:
    """`mark` decides only the cells that can be read both ways."""
    numbers = column.cast(pl.Float64, strict=False)
    if mark != "," and numbers.null_count() == column.null_count():
        return numbers
    cells = _tidied(column)
    commas, points = (cells.str.contains(_written_with(each)) for each in ",.")
    bare = cells.str.replace_all(_GAPS, "")
    numbers = pl.select(
        pl.when(commas & (~points | (mark == ",")))
        .then(bare.str.replace_all(".", "", literal=True).str.replace(",", ".", literal=True))
        .when(points)
        .then(bare.str.replace_all(",", "", literal=True))
        .otherwise(cells)
        .cast(pl.Float64, strict=False)
    ).to_series()
    if len(wrong := column.filter(numbers.is_null() & ~cells.str.to_lowercase().is_in(_MISSING))):
        raise InputError(
            f"the column {column.name!r} holds {wrong[0][:40]!r}, which is no number. "
            "Fix or empty that cell, or name another column."
        )
    return numbers.alias(column.name)
