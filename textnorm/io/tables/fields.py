"""Splits lines into records of fields. Fields stay as they were written, quotes and all."""

import re
from collections import deque
from collections.abc import Iterable, Iterator

import polars as pl

from textnorm.core.errors import InputError
from textnorm.io.lines import RECORD_LIMIT, too_long
from textnorm.io.tables.base import BadRow, Record
from textnorm.io.tables.text_lines import split_ending

_Line = tuple[int, str]
_UNTIL_CLOSED = re.compile(r'[^"]*+(?:""[^"]*+)*+"')
_QUOTED = re.compile(r' *"([^"]*+(?:""[^"]*+)*+)" *')
_OPENS = re.compile(r' *"')
_LOOK_AHEAD = 1000  # lines


def unquoted(field: str) -> str:
    found = _QUOTED.fullmatch(field) if '"' in field else None
    return found[1].replace('""', '"') if found else field


def quoted(value: str, separator: str, like: str = "") -> str:
    """Quotes a value if it needs them, or if the field that it replaces had them."""
    is_bare = not (separator in value or "\n" in value or "\r" in value or _QUOTED.fullmatch(like))
    # A quote inside a bare field is plain text, and files that write it so expect it back that way.
    if is_bare and ('"' not in value or ('"' in like and bool(_OPENS.match(value)) <= bool(_OPENS.match(like)))):
        return value
    return '"' + value.replace('"', '""') + '"'


def unquoted_column(fields: pl.Series) -> pl.Series:
    """For the fields of a scanned block, whose quotes are sound."""
    if not (is_quoted := fields.str.starts_with('"')).any():
        return fields
    inner = fields.str.strip_prefix('"').str.strip_suffix('"')
    if (has_quote := inner.str.contains('"', literal=True)).any():
        inner = inner.scatter(has_quote.arg_true(), inner.filter(has_quote).str.replace_all('""', '"', literal=True))
    return inner.zip_with(is_quoted, fields)


def quoted_column(values: pl.Series, separator: str, like: pl.Series | None) -> pl.Series:
    """Does what `quoted` does, for fields of a scanned block."""
    if like is not None and (was_quoted := like.str.starts_with('"')).all():
        needs_quotes = was_quoted
    else:
        needs_quotes = values.str.contains_any([separator, "\n", "\r"])
    has_quote = values.str.contains('"', literal=True)
    has_any_quote = has_quote.any()
    if like is not None:
        needs_quotes |= like.str.starts_with('"')
        if has_any_quote:
            has_quote &= ~like.str.contains('"', literal=True) | values.str.contains('^ *"')
    if not (needs_quotes := needs_quotes | has_quote).any():
        return values
    doubled = values.str.replace_all('"', '""', literal=True) if has_any_quote else values
    return pl.select(pl.concat_str(pl.lit('"'), doubled, pl.lit('"'))).to_series().zip_with(needs_quotes, values)


class Splitter:
    """Gives records whose `values` are their fields.

    With commas and semicolons, a field that starts with a quote must end with one. With tabs and bars, quotes
    are often plain text, as in LJSpeech, so a line that has `width` fields as it stands is taken that way.
    Where such lines also make one record with a quoted line break, `quotes` decides: "csv" for that record, "lines"
    for the lines, and None for an error. With "text", no quote has a meaning.
    """

    def __init__(
        self, lines: Iterable[_Line], separator: str, name: str, width: int | None = None, quotes: str | None = "lines"
    ) -> None:
        self._lines, self._separator, self._name, self._width = iter(lines), separator, name, width
        self._put_back: deque[_Line] = deque()
        self._quotes, self._is_lax = quotes, separator not in ",;" and quotes != "csv"

    @property
    def is_ahead(self) -> bool:
        """Whether it has read lines that it has not yet given out."""
        return bool(self._put_back)

    def __iter__(self) -> Iterator[Record | BadRow]:
        separator = self._separator
        while line := self._next():
            number, text = line
            plain = text.rstrip("\r\n").split(separator)
            if '"' not in text or self._quotes == "text" or (self._is_lax and self._stands_alone(line, plain)):
                yield Record(number, text, plain)
                continue
            taken = [line]
            fields = self._fields(taken)
            if fields is not None and not (self._is_lax and len(taken) > 1 and self._width not in (None, len(fields))):
                yield Record(number, "".join(each for _, each in taken), fields)
                continue
            self._put_back.extendleft(reversed(taken[1:]))
            cause = 'a field starts with a quote and does not end with one. Close it, and write a quote inside as "".'
            yield Record(number, text, plain) if self._is_lax else BadRow(number, cause, text)

    def _next(self) -> _Line | None:
        return self._put_back.popleft() if self._put_back else next(self._lines, None)

    def _stands_alone(self, line: _Line, fields: list[str]) -> bool:
        """Whether the line is a whole record. If it leaves a quote open, the next lines decide."""
        if self._width is not None and len(fields) != self._width:
            return False
        if not any((opens := _OPENS.match(each)) and not _UNTIL_CLOSED.match(each, opens.end()) for each in fields):
            return self._width is not None
        taken = [line]
        record = self._fields(taken, _LOOK_AHEAD)
        self._put_back.extendleft(reversed(taken[1:]))
        if record is None or len(taken) == 1 or len(record) != (self._width or len(record)):
            return record is None or self._width is not None
        if len(fields) == 1 or any(text.count(self._separator) + 1 != len(fields) for _, text in taken):
            return False
        if self._quotes is None:
            raise InputError(
                f"{self._name}, lines {line[0]} to {taken[-1][0]}: these are one row if the quotes enclose a field, "
                f"and {len(taken)} rows if they are plain text. Pass --quotes csv or --quotes text."
            )
        return True

    def _fields(self, taken: list[_Line], most_lines: int | None = None) -> list[str] | None:
        """The fields of the record that starts with `taken`, to which further lines are added. None if malformed."""
        text, position, size = taken[0][1], 0, 0
        fields = []
        while True:
            pieces, start = [], position
            if opens := _OPENS.match(text, position):
                position = opens.end()
                while not (closed := _UNTIL_CLOSED.match(text, position)):
                    pieces.append(text[start:])
                    if len(taken) == most_lines or (line := self._next()) is None:
                        return None
                    taken.append(line)
                    text, start, position, size = line[1], 0, 0, size + len(line[1])
                    if size > RECORD_LIMIT:
                        raise too_long(self._name, taken[0][0], "Look for a quote there that is never closed.")
                position = closed.end()
            end = text.find(self._separator, position)
            is_last = end < 0
            end = len(split_ending(text)[0]) if is_last else end
            if opens and text[position:end].strip(" "):
                return None
            fields.append("".join(pieces) + text[start:end])
            if is_last:
                return fields
            position = end + len(self._separator)
