"""Writes each changed word of a TEI document beside its original."""

import re
from collections.abc import Iterator, Sequence
from html import escape

from textnorm.core.edits import Edit
from textnorm.core.words import is_whole_word
from textnorm.documents.passages import Origin, Passage, applied
from textnorm.documents.splicing import Pieces, Replacement
from textnorm.documents.xml import XmlReader

_TAG = r"""<(/?)[^\s<>!?/](?:[^<>"'/]|"[^"]*"|'[^']*')*+(/?)>"""
_TAGS, _OPENING_AT_END = re.compile(_TAG), re.compile(rf"(?!</){_TAG}(?<!/>)")
_CLOSING = re.compile(r"</[^<>]*>")


def choices(reader: XmlReader, passage: Passage, edits: Sequence[Edit]) -> Iterator[Replacement]:
    """A word whose tags do not nest within it is left as it is."""
    pieces, taken = Pieces(reader, passage), 0
    for start, end, own in _words(passage.text, edits):
        covered = pieces.between(start, end)
        if not covered or any(run.origin in (Origin.FIXED, Origin.VERBATIM) for run in covered):
            continue
        if (span := _balanced(reader.source, covered[0].start, covered[-1].end)) and span[0] >= taken:
            new = applied(
                passage.text[start:end], ((each.start - start, each.end - start, each.replacement) for each in own)
            )
            choice, orig, reg = (reader.prefix + name for name in ("choice", "orig", "reg"))
            both = f"<{orig}>{reader.source[span[0] : span[1]]}</{orig}><{reg}>{escape(new, quote=False)}</{reg}>"
            taken = span[1]
            yield *span, f"<{choice}>{both}</{choice}>", own[0].kind, own[0].rule


def _words(text: str, edits: Sequence[Edit]) -> list[tuple[int, int, list[Edit]]]:
    """Widens the edits to whole words."""
    found: list[tuple[int, int, list[Edit]]] = []
    for edit in edits:
        start, end = edit.start, edit.end
        if found and start < found[-1][1]:
            start, end, own = found[-1][0], max(end, found[-1][1]), found.pop()[2]
        else:
            own = []
        while start and _is_inside_word(text, start):
            start -= 1
        while end < len(text) and _is_inside_word(text, end):
            end += 1
        own.append(edit)
        found.append((start, end, own))
    return found


def _is_inside_word(text: str, at: int) -> bool:
    return not any(is_whole_word(each, 0, 0) for each in (text[at - 1 : at], text[at : at + 1]))


def _balanced(source: str, start: int, end: int) -> tuple[int, int] | None:
    """Takes in the tags on either side that belong to those inside, as for a decorated initial."""
    depth = 0
    for closes, is_empty in _TAGS.findall(source, start, end):
        depth += 0 if is_empty else -1 if closes else 1
        if depth < 0:
            opening = _OPENING_AT_END.fullmatch(source, max(source.rfind("<", 0, start), 0), start)
            if not opening:
                return None
            start, depth = opening.start(), 0
    for _ in range(depth):
        if not (closing := _CLOSING.match(source, end)):
            return None
        end = closing.end()
    return start, end
