"""Reads the names of an ontology in the OBO format, versions 1.0 to 1.4."""

import re
from collections.abc import Iterator
from itertools import chain
from pathlib import Path

from textnorm.core.errors import InputError
from textnorm.io.lines import read_lines

_QUOTED = r'"((?:[^"\\]|\\.)*+)"'
_STANZA = re.compile(r"\[(\w+)\]")
# A comment starts at the first ! that is neither escaped nor quoted.
_BEFORE_COMMENT = re.compile(rf"(?:{_QUOTED}|\\.?|[^!\\])*+")
_MODIFIER = re.compile(rf"(?<!\\)\{{\s*[^\s={{}}]+\s*=(?:{_QUOTED}|\\.|[^{{}}\\])*+\}}$")
_SYNONYM = re.compile(rf"{_QUOTED}\s*([^\[]*)")
_SYNONYM_TYPE = re.compile(rf"(\S+)\s+{_QUOTED}\s*(\w+)")
_SCOPES = ("EXACT", "BROAD", "NARROW", "RELATED")


def read_obo(path: Path, encoding: str | None) -> Iterator[tuple[str, str]]:
    """Yields each id and name. Of the synonyms, only the exact ones mean the same. Obsolete terms are left out."""
    tags: dict[str, list[str]] = {}
    scopes: dict[str, str] = {}  # of the header's types of synonym
    kind, first = "", 0
    for number, line in enumerate(chain(read_lines(path, encoding), ["[End]"]), 1):
        line = (found[0] if "!" in line and (found := _BEFORE_COMMENT.match(line)) else line).strip()
        if not (stanza := _STANZA.fullmatch(line)):
            tag, _, value = line.partition(":")
            tags.setdefault(tag.strip(), []).append(value.strip())
            continue
        scopes |= {each[1]: each[3] for each in map(_SYNONYM_TYPE.match, tags.get("synonymtypedef", [])) if each}
        ids, names, obsolete = (list(map(_plain, tags.get(tag, []))) for tag in ("id", "name", "is_obsolete"))
        if kind == "Term" and not ids:
            raise InputError(f"{path}, line {first}: the term has no id. Add a line 'id: ...' to it.")
        if kind == "Term" and obsolete != ["true"]:
            yield from ((ids[0], name) for name in (*names, *_exact_synonyms(tags, scopes)))
        tags, kind, first = {}, stanza[1], number


def _exact_synonyms(tags: dict[str, list[str]], scopes: dict[str, str]) -> Iterator[str]:
    """The scope of a synonym's type goes before its own, and with neither it is only related."""
    for tag, default in ("synonym", "RELATED"), ("exact_synonym", "EXACT"):
        for found in filter(None, map(_SYNONYM.match, tags.get(tag, []))):
            words = found[2].split()
            known = [*(scopes[word] for word in words if word in scopes), *(word for word in words if word in _SCOPES)]
            if next(iter(known), default) == "EXACT":
                yield _unescaped(found[1])


def _plain(value: str) -> str:
    return _unescaped(_MODIFIER.sub("", value).rstrip() if value.endswith("}") else value)


def _unescaped(text: str) -> str:
    return re.sub(r"\\(.)", lambda found: " " if found[1] in "ntW" else found[1], text)
