"""Finds values in parsed JSON, and sets them in its text so that every other byte stays."""

import json
import re
from collections.abc import Iterator
from typing import Any

import polars as pl

from textnorm.io.tables.base import folded
from textnorm.io.tables.nested import ITEMS, Keys

DECODER = json.JSONDecoder(strict=False)
_BEFORE_TOKEN = re.compile(r"[\s,:]*")
_ESCAPES = {character: json.dumps(character)[1:-1] for character in (*map(chr, range(32)), '"', "\\")}
_DEEPEST = 32
Change = tuple[int, int, str]


class ShapeError(ValueError):
    """A record does not have the shape that a path describes."""


class ExactKey(str):
    """A key that no other spelling stands for."""


def key_in(record: dict[str, Any], key: str) -> str | None:
    """Returns the record's own spelling of a key."""
    if key in record:
        return key
    found = [] if isinstance(key, ExactKey) else [each for each in record if folded(each) == folded(key)]
    if len(found) > 1:
        raise ShapeError(f"the keys {found[0]!r} and {found[1]!r} both match {key!r}. Rename one.")
    return next(iter(found), None)


def _has_shape(value: object, key: str) -> bool:
    return isinstance(value, list if key == ITEMS else dict)


def value_at(value: Any, keys: Keys) -> Any:
    """Returns what lies under the keys, inside a list for each ITEMS. What is missing is None."""
    if not keys or value is None:
        return value
    if not _has_shape(value, keys[0]):
        due = "a list" if keys[0] == ITEMS else "an object"
        raise ShapeError(f"it has {json.dumps(value)[:40]} where {due} is due.")
    if keys[0] == ITEMS:
        return [value_at(item, keys[1:]) for item in value]
    return None if (key := key_in(value, keys[0])) is None else value_at(value[key], keys[1:])


def has_path(value: Any, keys: Keys) -> bool:
    if not keys:
        return True
    if keys[0] == ITEMS:
        return isinstance(value, list) and any(has_path(item, keys[1:]) for item in value)
    return isinstance(value, dict) and any(
        has_path(inner, keys[1:]) for key, inner in value.items() if key == keys[0] or folded(key) == folded(keys[0])
    )


def paths_of(name: str, value: Any) -> Iterator[str]:
    """Yields the path of each value in a record, down to a fixed depth."""
    if name.count(".") + name.count(ITEMS) > _DEEPEST:
        return
    if isinstance(value, dict) and value:
        for key, inner in value.items():
            yield from paths_of(f"{name}.{key}" if name else key, inner)
    elif isinstance(value, list) and any(isinstance(item, dict) for item in value):
        for item in value:
            yield from paths_of(name + ITEMS, item)
    else:
        yield name


def encoded(value: object) -> str:
    """JSON has no word for NaN or infinity, so they are written as Python's own reader takes them."""
    return json.dumps(value, ensure_ascii=False, default=str)


def encoded_column(values: pl.Series) -> pl.Series:
    if values.dtype != pl.String:
        return pl.Series([encoded(value) for value in values.to_list()], dtype=pl.String)
    if values.str.contains(r'[\x00-\x1f"\\]').any():
        values = values.str.replace_many(_ESCAPES)
    return ('"' + values + '"').fill_null("null")


def decoded_column(written: pl.Series) -> pl.Series:
    """Takes valid JSON strings and nulls."""
    values = written.str.strip_prefix('"').str.strip_suffix('"')
    if len(nulls := (written == "null").arg_true()):
        values = values.scatter(nulls, None)
    if len(escaped := written.str.contains("\\", literal=True).arg_true()):
        texts = json.loads(f"[{written.gather(escaped).str.join(',').item()}]")
        values = values.scatter(escaped, pl.Series(texts, dtype=pl.String))
    return values


def changes(text: str, start: int, old: Any, keys: Keys, new: Any, *, is_added: bool) -> Iterator[Change]:
    """Yields what puts `new` under the keys of `old`, which is the value that starts at `start` in the text."""
    if not keys:
        if new != old:
            yield start, DECODER.raw_decode(text, start)[1], encoded(new)
        return
    if old is None:
        return
    if not _has_shape(old, keys[0]):
        raise ShapeError("it has no place for the result. Write that to a new key at the top level.")
    if keys[0] == ITEMS:
        if not isinstance(new, list) or len(new) != len(old):
            raise ShapeError("the results do not fit its list. Write them to a new key at the top level.")
        position = start + 1
        for item, result in zip(old, new, strict=True):
            position = skip(text, position)
            yield from changes(text, position, item, keys[1:], result, is_added=is_added)
            position = DECODER.raw_decode(text, position)[1]
        return
    is_new = is_added and len(keys) == 1
    if is_new and keys[0] in old:
        raise ShapeError(f"it has the key {keys[0]!r} already. Choose another 'into'.")
    key = None if is_new else key_in(old, keys[0])
    position, found = start + 1, None
    # Of a repeated key the last counts, as it does on reading.
    while text[position := skip(text, position)] != "}":
        name, position = DECODER.raw_decode(text, position)
        found = skip(text, position) if name == key else found
        position = DECODER.raw_decode(text, skip(text, position))[1]
    if found is not None:
        yield from changes(text, found, old[key], keys[1:], new, is_added=is_added)
    elif len(keys) == 1 and (is_new or new is not None):
        position = start + len(text[start:position].rstrip()) if "\n" in text[start:position] else position
        yield position, position, f"{', ' if old else ''}{encoded(keys[0])}: {encoded(new)}"


def applied(text: str, found: list[Change]) -> str:
    pieces: list[str] = []
    position = 0
    for start, end, new in found:
        pieces += text[position:start], new
        position = end
    return "".join([*pieces, text[position:]])


def skip(text: str, position: int) -> int:
    found = _BEFORE_TOKEN.match(text, position)
    assert found is not None
    return found.end()
