"""Splits lines into records of fields. Fields stay as they were written, quotes and all."""

import re
from collections import deque
from collections.abc import Iterable, Iterator

from textnorm.io.lines import RECORD_LIMIT, too_long
from textnorm.io.tables.base import BadRow, Record
from textnorm.io.tables.text_lines import split_ending

_Line = tuple[int, str]
_UNTIL_CLOSED = re.compile(r'[^"]*+(?:""[^"]*+)*+"')
_QUOTED = re.compile(r' *"([^"]*+(?:""[^"]*+)*+)" *')
_OPENS = re.compile(r' *"')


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


class Splitter:
    """Gives records whose `values` are their fields.

    With commas and semicolons, a field that starts with a quote must end with one. With tabs and bars, quotes
    are often plain text, as in LJSpeech, so a line that has `width` fields as it stands is taken that way.
    """

    def __init__(self, lines: Iterable[_Line], separator: str, name: str, width: int | None = None) -> None:
        self._lines, self._separator, self._name, self._width = iter(lines), separator, name, width
        self._put_back: deque[_Line] = deque()
        self._is_lax = separator not in ",;"

    def __iter__(self) -> Iterator[Record | BadRow]:
        separator = self._separator
        while line := self._next():
            number, text = line
            plain = text.rstrip("\r\n").split(separator)
            if '"' not in text or (self._is_lax and self._stands_alone(plain)):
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

    def _stands_alone(self, fields: list[str]) -> bool:
        """Whether the line is a whole record. If its last field leaves a quote open, the next line decides."""
        opens = _OPENS.match(fields[-1])
        is_open = opens is not None and not _UNTIL_CLOSED.match(fields[-1], opens.end())
        if self._width is not None and len(fields) != self._width:
            return False
        if not is_open:
            return self._width is not None
        if following := self._next():
            self._put_back.appendleft(following)
        return following is None or following[1].count(self._separator) + 1 == len(fields) > 1

    def _fields(self, taken: list[_Line]) -> list[str] | None:
        """The fields of the record that starts with `taken`, to which further lines are added. None if malformed."""
        text, position, size = taken[0][1], 0, 0
        fields = []
        while True:
            pieces, start = [], position
            if opens := _OPENS.match(text, position):
                position = opens.end()
                while not (closed := _UNTIL_CLOSED.match(text, position)):
                    pieces.append(text[start:])
                    if (line := self._next()) is None:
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
