"""Corpora that are tables: by the names in their header, or with none by position."""

import re
import tomllib
from collections.abc import Iterable, Iterator, Sequence
from importlib.resources import files
from itertools import islice
from pathlib import Path
from typing import Any

from textnorm.core.errors import InputError, SettingError
from textnorm.evaluation.corpus import Item
from textnorm.io.paths import format_of
from textnorm.io.tables import ReadOptions, open_table
from textnorm.io.tables.base import HEADER_ROWS, folded
from textnorm.io.tables.fields import unquoted
from textnorm.io.tables.text_lines import TextLines, split_ending

_HEADERS = tomllib.loads(files(__package__).joinpath("column_names.toml").read_text("utf-8"))


def _cells(line: str) -> list[str]:
    return [cell.strip(' "\r\n') for cell in re.split(r"[\t,;|]", line)]


def _named(names: Iterable[str], known: Sequence[str]) -> list[str]:
    by_key = {folded(name): name for name in names}
    return [by_key[key] for key in known if key in by_key]


def has_phrase_header(lines: Sequence[str]) -> bool:
    return any(_phrase_columns(_cells(line)) for line in lines[:HEADER_ROWS])


def _phrase_columns(names: Sequence[str]) -> list[str]:
    for keys in _HEADERS["phrases"]:
        if len(parts := _named(names, keys)) == len(keys) and (sources := _named(names, _HEADERS["sources"])):
            return [sources[0], *parts]
    return []


def _pair_columns(names: Sequence[str]) -> list[str]:
    sources, targets = _named(names, _HEADERS["sources"]), _named(names, _HEADERS["targets"])
    if (mentions := _named(names, _HEADERS["mentions"])) and (ids := _named(names, _HEADERS["ids"])):
        sources, targets = mentions, ids
    return [sources[0], targets[0], *_named(names, _HEADERS["classes"])[:1]] if sources and targets else []


def _first_lines(path: Path, reading: ReadOptions) -> list[str]:
    return [text for _, text in islice(TextLines(path, reading), HEADER_ROWS) if text.strip()]


def read_phrases(path: Path, columns: Sequence[str], encoding: str | None) -> Iterator[Item]:
    """The first column is the input. The others, joined by spaces, are what the output must hold."""
    reading = ReadOptions(format_of(path) if format_of(path) != "text" else "tsv", encoding)
    headers = (_phrase_columns(_cells(line)) for line in _first_lines(path, reading))
    for line, (source, *parts) in _rows(path, columns or next(filter(None, headers), ["1", "2"]), reading):
        if not (phrase := " ".join(parts).strip()):
            raise InputError(f"{path}, line {line}: its phrase is empty, so any output would pass. Fill it in.")
        yield Item(line, line, source, (phrase,))


def read_pairs(path: Path, columns: Sequence[str], encoding: str | None, format: str | None = None) -> Iterator[Item]:
    """Named columns are input, answer and class. With no header, three columns are class, input and answer."""
    if columns and len(columns) not in (2, 3):
        raise SettingError("--columns takes the input's column, the answer's, and optionally the class's.")
    shown = format or format_of(path)
    reading = ReadOptions("tsv" if shown in (None, "text") else shown, encoding)
    if not columns and reading.format in ("csv", "tsv"):
        lines = _first_lines(path, reading)
        columns = next(filter(None, (_pair_columns(_cells(line)) for line in lines[:10])), [])
        if not lines or (not columns and "\t" in lines[0]):
            yield from _bare_tsv(path, reading)
            return
    for line, (source, answer, *kind) in _rows(path, columns or _default_columns(path, reading), reading):
        answers = (answer,) if isinstance(answer, str) else tuple(answer)
        yield Item(line, line, source, answers, str(kind[0]) if kind else "")


def _default_columns(path: Path, reading: ReadOptions) -> Sequence[str]:
    is_delimited = reading.format in ("csv", "tsv")
    with open_table(path, ["1"] if is_delimited else [], reading) as table:
        names = list(table.columns)
    found = {2: ["1", "2"], 3: ["2", "3", "1"]}.get(len(names)) if is_delimited else _pair_columns(names)
    if not found:
        raise SettingError(f"{path} has the columns {', '.join(names) or 'none'}. Choose with --columns INPUT,ANSWER.")
    return found


def _rows(path: Path, columns: Sequence[str], reading: ReadOptions) -> Iterator[tuple[int, Sequence[Any]]]:
    with open_table(path, columns, reading) as table:
        for batch in table.batches():
            for row in batch.bad_rows:
                raise InputError(f"{table.place(row.line)}: {row.cause}")
            for line, values in zip(
                batch.lines, zip(*(batch.frame[name].to_list() for name in columns), strict=True), strict=True
            ):
                source, answer, *others = values
                answers = answer if isinstance(answer, list) else [answer]
                if not answers or not all(isinstance(each, str) for each in (source, *answers)):
                    raise InputError(
                        f"{table.place(line)}: {columns[0]!r} and {columns[1]!r} must both be text. Fix that row."
                    )
                yield line, [source, answer, *("" if each is None else each for each in others)]


def _bare_tsv(path: Path, reading: ReadOptions) -> Iterator[Item]:
    """Published files have plain quotes in their text. Quotes count only if the first row has them on each field."""
    lines = TextLines(path, reading)
    width, is_quoted = 0, False
    for number, line in lines:
        if fault := lines.fault(line):
            raise InputError(f"{path}, line {number}: {fault}")
        if not line.strip():
            continue
        fields = split_ending(line)[0].split("\t")
        if not width:
            width = len(fields) - (len(fields) > 2 and not fields[-1])
            is_quoted = all(unquoted(field) != field for field in fields[:width])
        if len(fields) < width or any(fields[width:]) or width not in (2, 3):
            raise InputError(
                f"{path}, line {number}: it has {len(fields)} fields. Write input and answer on every line, "
                "or class, input and answer; or choose with --columns."
            )
        *kind, source, answer = map(unquoted, fields[:width]) if is_quoted else fields[:width]
        yield Item(number, number, source, (answer,), kind[0] if kind else "")
