"""Escape sequences in web text and in logs: HTML entities, and a terminal's codes."""

import html
import re
from collections.abc import Iterator
from html.entities import html5

from textnorm.tasks.text.step import Replacement, TextRewriter, neighbours

# HTML lets the semicolon be missing, but then ?a=1&copy=2 would change.
_ENTITY = re.compile(r"&(?:([A-Za-z][A-Za-z0-9]{1,31};)|#[0-9]{1,8};|#[xX][0-9A-Fa-f]{1,8};)")
_CODES = re.compile(
    r"""(?:\x1b(?:
        \[ [0-?]*+ [ -/]*+ [@-~]                        # colours and cursor moves
        | \] [^\x07\x1b\r\n]*+ (?:\x07|\x1b\\)          # window titles and link targets
        | [()] [0-9A-Z] | [78=>cM]                      # character sets, saved cursors and resets
    ))++""",
    re.VERBOSE,
)
_CURSOR_MOVE = re.compile(r"\x1b\[[0-9;]*+[A-Hdf]")


class Entities(TextRewriter):
    kind = "entity"

    def _replacements(self, text: str) -> Iterator[Replacement]:
        for found in _ENTITY.finditer(text):
            # For an unknown name, `unescape` would decode any known one that it starts with.
            if (found[1] is None or found[1] in html5) and (decoded := html.unescape(found[0])) != "\ufffd":
                yield *found.span(), " " if decoded in ("\r", "\n") else decoded, "named" if found[1] else "numeric"


class TerminalCodes(TextRewriter):
    kind = "terminal"

    def _replacements(self, text: str) -> Iterator[Replacement]:
        for found in _CODES.finditer(text):
            separates = _CURSOR_MOVE.search(found[0]) and all(neighbours(text, *found.span()))
            yield *found.span(), " " if separates else "", "escape"
