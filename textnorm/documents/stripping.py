"""Turns passages into plain text to speak."""

import re
from collections.abc import Iterator, Sequence
from functools import cache
from typing import Any

from textnorm.core.edits import Analysis
from textnorm.documents.passages import CELL, INLINE, LINE, SENTENCE, Origin, Passage
from textnorm.documents.reader import Reader
from textnorm.documents.splicing import Replacement

KIND = "markup"
_CLOSING, _PAUSES = "\"'”’»“)]", tuple(".!?…:;,。！？।")
_EMOJI = (
    r"[\ufe0f\u20e3]+|(?:\p{Emoji_Presentation}|\p{Extended_Pictographic}\ufe0f|[✓✔✗✘])"
    r"(?:[\ufe0f\U000e0020-\U000e007f]|\u200d\p{Extended_Pictographic})*+"
)
# Signs that no grammar reads. In code they part words, as in max_size and a[i].
_SIGNS = r"[`_\[\]\\\u2500-\u25ff•]|\*\*+"
_PRODUCT = re.compile(r"(?<=[\w)] )\*(?= [\w($€£])")
_LEFT_OVER = r"[*#|~]"


@cache
def _dropped(*kinds: str) -> Any:
    import regex  # importing it would slow every start

    return regex.compile(rf"(?<![ \t])[ \t]*+(?:(?:{'|'.join(kinds) or '(?!)'})[ \t]*+)++|[ \t]{{2,}}+|\t")


def before_reading(text: str, *, drops_emoji: bool, drops_signs: bool) -> Iterator[Replacement]:
    dropped = _without(text, *[_EMOJI] * (drops_emoji and not text.isascii()), *[_SIGNS] * drops_signs)
    # A star between two terms would be dropped later, and the grammars read the multiplication sign anywhere.
    products = ((*each.span(), "×", KIND, "sign") for each in _PRODUCT.finditer(text) if drops_signs)
    return iter(sorted([*dropped, *products]))


def after_reading(text: str) -> Iterator[Replacement]:
    """Drops the signs that the stage gave no words to."""
    return _without(text, _LEFT_OVER)


def _without(text: str, *kinds: str) -> Iterator[Replacement]:
    for found in _dropped(*kinds).finditer(text):
        start, end = found.span()
        is_joint = start and end < len(text) and text[start - 1] not in '(“‘"' and text[end] not in ".,;:!?)”’"
        # Without its space, 1]. 5 would become another number.
        is_joint = is_joint or (start and text[start - 1].isdigit() and text[end + 1 : end + 2].isdigit())
        yield start, end, " " if is_joint else "", KIND, "sign"


def endings(passages: Sequence[Passage], texts: Sequence[str]) -> list[str]:
    """Returns what follows each of the normalized texts."""
    found, following, ending = [], "", LINE
    for passage, text in zip(reversed(passages), reversed(texts), strict=True):
        # The last cell that has text ends its row.
        if passage.ending in (LINE, SENTENCE):
            following, ending = "", passage.ending
        own = passage.ending if following else ending
        if own in (SENTENCE, CELL) and text.rstrip(_CLOSING).endswith(_PAUSES):
            own = own[1:]
        found.append("" if not text or (own == INLINE and following.startswith(_PAUSES)) else own)
        following = text or following
    return found[::-1]


def stripped(
    reader: Reader, passages: Sequence[Passage], analyses: Sequence[Analysis], ends: Sequence[str]
) -> Analysis:
    """Returns the edits from the source to the plain text."""
    removals: list[Replacement] = []
    edits: list[Replacement] = []
    copied = at = 0
    for passage, analysis, ending in zip(passages, analyses, ends, strict=True):
        # Until the passage ends, a line break stands for the markup after it.
        gap = "\n" * bool(at)
        for start, text, end, origin in (run for run in passage.pieces(reader.located(passage)) if run.text):
            start, end = max(start, copied), max(end, copied)
            if start > copied or gap:
                removals.append((copied, start, gap, KIND, "removed"))
            if origin is not Origin.PLAIN or reader.source[start:end] != text:
                removals.append((start, end, text, KIND, "decoded"))
            copied, gap = end, ""
        edits += ((at + edit.start, at + edit.end, edit.replacement, edit.kind, edit.rule) for edit in analysis.edits)
        at += len(passage.text) + 1
        edits.append((at - 1, at, ending, KIND, "removed"))
    removals.append((copied, len(reader.source), "\n" * bool(at), KIND, "removed"))
    plain = Analysis.from_replacements(reader.source, removals)
    return plain.then(Analysis.from_replacements(plain.text, edits))
