"""Keeps new text from changing the structure of the Markdown around it."""

import html
import re
import unicodedata
from bisect import bisect_left
from collections.abc import Iterator, Sequence
from operator import attrgetter

from textnorm.documents.passages import Origin, Run

# GitHub makes links of bare addresses. The others are nearly markup, and an edit could complete it.
_PROTECTED = re.compile(
    r"(?:https?://|ftp://|www\.)[^\s<]*[^\s<?!.,:*_~)]|(?<![\w.+-])[\w.+-]++@[\w-]++\.[\w.-]*\w"
    r"|</?[^\W\d][^<>]*+>|<[^\s<>]++>|&#?\w++;|\]\([^\[\]]*\)|^\[[^\[\]]++\]:.*"
)
_MAY_BE_PROTECTED = re.compile(r"[@<&\[]|://|www\.").search
_SPECIAL = re.compile(r"[\\`*_\[\]<~|]|&(?=[#\w])|!\Z")
_LINE_START = re.compile(r"(?:\A|[\r\n])(?:[ \t>]|[-+*][ \t]|\d{1,9}[.)][ \t])*\Z")
_BLOCK_SIGN = re.compile(r"\d{1,9}(?=[.)](?:\s|\Z))|(?=>|(?:#+|\+|-+|=+)(?:\s|\Z))")
_DELIMITERS = "*_~"
_HARMLESS = frozenset(" \n(),.:;")
_REACH = 40


def protected_spans(text: str) -> Iterator[tuple[int, int]]:
    return (found.span() for found in (_PROTECTED.finditer(text) if _MAY_BE_PROTECTED(text) else ()))


def escaped(source: str, new: str, place: Run, pieces: Sequence[Run]) -> str | None:
    if place.origin is Origin.VERBATIM:
        return html.escape(new, quote=False)
    if new.replace(" ", "").isalpha() and _HARMLESS.issuperset(
        source[place.start - 1 : place.start] + source[place.end : place.end + 1]
    ):
        return new
    before, after = source[max(place.start - _REACH, 0) : place.start], source[place.end : place.end + _REACH]
    new = _SPECIAL.sub(r"\\\g<0>", new)
    if (before.endswith("\\") and not new[:1].isalnum()) or (before.endswith("]") and new.startswith(("(", ":"))):
        return None
    if not new[:1].isalpha() and _LINE_START.search(before) and (sign := _BLOCK_SIGN.match(new + after[:2])):
        if sign.end() == len(new):  # the sign is the source's own, and the backslash goes directly before it
            return f"{new}\\" if new else None
        new = f"{new[: sign.end()]}\\{new[sign.end() :]}"
    old = source[place.start : place.end]
    sides = (
        (before, old + after, new + after, place.start, True),
        (after[::-1], before + old, before + new, place.end, False),
    )
    return (
        new
        if all(_keeps_emphasis(*side, pieces) for side in sides) and (new or not _is_enclosed(before, after))
        else None
    )


def _is_enclosed(before: str, after: str) -> bool:
    return before[-1:] in (*_DELIMITERS, "\n", "\r") and after[:1] in (*_DELIMITERS, "\n", "\r")


def _keeps_emphasis(outside: str, old: str, new: str, at: int, on_left: bool, pieces: Sequence[Run]) -> bool:
    """Whether a run of signs beside an edit opens or closes as it did. `outside` ends with what touches the edit."""
    sign = outside[-1:]
    if not sign or sign not in _DELIMITERS:
        return True
    beyond = outside.rstrip(sign)
    size, far = len(outside) - len(beyond), beyond[-1:]
    was, now = (_roles(sign, far, each[:1]) if on_left else _roles(sign, each[-1:], far) for each in (old, new))
    start = at - size if on_left else at
    index = bisect_left(pieces, start + size, key=attrgetter("start"))
    nearest = pieces[index - 1] if index else None
    if nearest and nearest.text and nearest.end > start:  # the signs are text, and must not become more
        return now <= was
    return ("opens" if nearest and not nearest.text and nearest.start >= start else "closes") in now


def _roles(sign: str, before: str, after: str) -> set[str]:
    """CommonMark's rules for a run of delimiters."""
    spaces = [not each or each.isspace() for each in (before, after)]
    marks = [bool(each) and unicodedata.category(each)[0] in "PS" for each in (before, after)]
    left = not spaces[1] and (not marks[1] or spaces[0] or marks[0])
    right = not spaces[0] and (not marks[0] or spaces[1] or marks[1])
    opens, closes = (
        (left and (not right or marks[0]), right and (not left or marks[1])) if sign == "_" else (left, right)
    )
    return {role for role, holds in (("opens", opens), ("closes", closes)) if holds}
