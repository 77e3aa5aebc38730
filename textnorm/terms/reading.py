"""Reads a vocabulary: a table of ids and names, or OBO."""

import os
import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import chain, islice
from pathlib import Path
from typing import Any, NamedTuple

import polars as pl

from textnorm.core.errors import InputError, SettingError
from textnorm.io.lines import read_lines
from textnorm.io.paths import format_of, plain_suffix
from textnorm.io.tables import ReadOptions, open_table
from textnorm.io.tables.base import TableFile, as_text, folded
from textnorm.terms.obo import read_obo

_IDS = ("id", "conceptid", "concepturi", "termid", "identifier", "uri", "iri", "code", "cui")
_NAMES = ("name", "preferredname", "preferredlabel", "preflabel", "label", "term", "title")
_SYNONYMS = ("synonyms", "synonym", "altlabels", "aliases")
_TITLE_ROWS = 10


def read_vocabulary(path: Path, encoding: str | None = None) -> pl.DataFrame:
    """Each `id` and `name`, in the file's order."""
    is_obo = plain_suffix(path) == ".obo"
    if not is_obo and format_of(path) in (None, "text"):
        is_obo = any(line.partition("!")[0].strip() == "[Term]" for line in islice(read_lines(path, encoding), 1000))
    pairs = read_obo(path, encoding) if is_obo else _table(path, encoding)
    frames = [pl.DataFrame(schema={"id": pl.String, "name": pl.String})]
    while chunk := list(islice(pairs, 100_000)):
        frames.append(pl.DataFrame(chunk, frames[0].schema, orient="row"))
    return pl.concat(frames)


def as_setting(vocabulary: Any) -> str | list[list[str]]:
    """Returns a file's path, or else rows of an id and a name, which fit in a saved pipeline."""
    if isinstance(vocabulary, str | os.PathLike):
        return str(Path(vocabulary).absolute())
    if isinstance(vocabulary, pl.LazyFrame):
        vocabulary = vocabulary.collect()
    if isinstance(vocabulary, Mapping):
        rows = list(vocabulary.items())
    elif len(columns := list(getattr(vocabulary, "columns", ()))) > 1:
        layout = _header(list(map(str, columns))) or _Layout()
        keys, *names = (vocabulary[columns[place]].to_list() for place in layout if place is not None)
        rows = [(key, each) for key, *own in zip(keys, *names, strict=True) for each in (own[0], *map(_split, own[1:]))]
    elif isinstance(vocabulary, list) and all(isinstance(row, list | tuple) and len(row) == 2 for row in vocabulary):
        rows = vocabulary
    else:
        raise SettingError("give the vocabulary as a file, a frame of ids and names, or a mapping from ids to names.")
    pairs = []
    for key, names in rows:
        for name in [names] if isinstance(names, str) or not isinstance(names, Iterable) else names:
            if isinstance(name, str) and (key is None or key != key or not str(key).strip()):
                raise SettingError(f"in the vocabulary, {name[:40]!r} has no id. Repeat the id on each of its rows.")
            pairs += [[str(key), str(name)]] * (name is not None and name == name)
    return pairs


def _split(synonyms: Any) -> Any:
    return re.split(r"[|\r\n]", synonyms) if isinstance(synonyms, str) else synonyms


class _Layout(NamedTuple):
    id: int = 0
    name: int = 1
    synonyms: int | None = None


def _header(cells: Sequence[str]) -> _Layout | None:
    names = list(map(folded, cells))
    ids, labels, synonyms = ([names.index(key) for key in keys if key in names] for keys in (_IDS, _NAMES, _SYNONYMS))
    return _Layout(ids[0], labels[0], next(iter(synonyms), None)) if ids and labels else None


def _table(path: Path, encoding: str | None) -> Iterator[tuple[str, str]]:
    reading = ReadOptions("tsv" if format_of(path) in (None, "text") else None, encoding)
    has_names = format_of(path) in ("parquet", "arrow", "jsonl")
    with open_table(path, [] if has_names else ["1"], reading) as table:
        if len(table.columns) < 2:
            raise SettingError(f"{path} has one column. Write an id, a tab or a comma, and a name on each line.")
        rows = _rows(table)
        start = list(islice(rows, _TITLE_ROWS))
        headers = [(0, list(table.columns))] if has_names else start
        line, layout = next(((n, found) for n, cells in headers if (found := _header(cells))), (0, _Layout()))
        for number, cells in chain(start, rows):
            key, name = cells[layout.id].strip(), cells[layout.name]
            if number > line and name.strip() and not key:
                raise InputError(f"{table.place(number)}: {name[:40]!r} has no id. Repeat the id on each of its rows.")
            if number > line and key:
                yield key, name
                others = "" if layout.synonyms is None else cells[layout.synonyms]
                yield from ((key, each) for each in _split(others) if each)


def _rows(table: TableFile) -> Iterator[tuple[int, list[str]]]:
    for batch in table.batches(whole=True):
        for row in batch.bad_rows:
            # A title or a note at the end has one field.
            if "it has 1 fields" not in row.cause or (batch.lines and batch.lines[0] < row.line < batch.lines[-1]):
                raise InputError(f"{table.place(row.line)}: {row.cause}")
        frame = batch.frame.with_columns(pl.selectors.list(pl.selectors.string()).list.join("|"))
        yield from ((line, list(map(as_text, row))) for line, row in zip(batch.lines, frame.rows(), strict=True))
