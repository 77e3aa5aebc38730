"""Markdown with GitHub's extensions, by pulldown-cmark."""

import re
from collections.abc import Iterator, Sequence
from string import punctuation
from typing import Any

import pyromark
from pyromark import Options

from textnorm.documents import html
from textnorm.documents.formulas import masked, plain_formula
from textnorm.documents.markdown_escapes import escaped, protected_spans
from textnorm.documents.passages import CELL, LINE, OBJECT, SENTENCE, Origin, Passage, Run, character_offsets, in_full
from textnorm.documents.reader import Preferences, Reader, utf8

# In the old syntax, a footnote's mark does not depend on a definition further on.
_PARSER = pyromark.Markdown(
    options=Options.ENABLE_TABLES
    | Options.ENABLE_OLD_FOOTNOTES
    | Options.ENABLE_STRIKETHROUGH
    | Options.ENABLE_TASKLISTS
    | Options.ENABLE_MATH
    | Options.ENABLE_GFM
)
FRONT_MATTER = rb"---[ \t]*\r?\n[\w-]+:(?:[ \t][^\n]*)?\r?\n(?:(?!---|\.\.\.)[^\n]*\n)*+"
_PREAMBLE = re.compile(rb"(?:\xef\xbb\xbf)?(?:%b(?:---|\.\.\.)[ \t]*(?:\r?\n|\Z))?" % FRONT_MATTER)
_EMPHASIS = frozenset(["Emphasis", "Strong", "Strikethrough"])
INLINE_TAGS = _EMPHASIS | {"Link", "Image"}
_ENDINGS = {"Heading": SENTENCE, "TableCell": CELL}
_TAG = re.compile(r"<(/?)([a-zA-Z]+)")
_LONE_RETURN = re.compile(rb"\r(?!\n)")
_ITEM_NUMBER = re.compile(rb"[ \t]*([0-9]+)")
_ESCAPABLE = frozenset(punctuation)


def name_of(tag: Any) -> str:
    """An event or a tag is a name, or a dictionary with one name."""
    return tag if type(tag) is str else next(iter(tag))


class MarkdownReader(Reader):
    def __init__(self, preferences: Preferences, *, at_start: bool = True) -> None:
        super().__init__(preferences)
        self._at_start, self.data = at_start, b""
        self.events: list[Any] = []

    def parse(self) -> None:
        self.data = data = utf8(self.source)
        self.offset, parsed = character_offsets(data), masked(data)
        if self._at_start and (preamble := _PREAMBLE.match(data)) and preamble.end():
            parsed = b"\n" * preamble.end() + masked(data[preamble.end() :])
        # The parser does not end a fence's line at a lone CR.
        self.events = list(_PARSER.events_with_range(_LONE_RETURN.sub(b"\n", parsed).decode()))
        self._ending, self._items, self._hidden, self._html_end = LINE, 0, "", 0
        self._raised: int | None = None
        self._link = (0, False)  # its first run, and whether its text must stay
        add, is_masked = self.runs.append, parsed != data
        for event, span in self.events:
            if type(event) is str:
                self._break(event, span["start"], span["end"])
            elif "Text" in event:
                if not self._hidden:
                    start, text = span["start"], event["Text"]
                    if is_masked and ("%" in text or "$" in text) and data[start] != ord("&"):
                        text = data[start : span["end"]].decode()
                    add(Run(start, text, span["end"], Origin.PLAIN))
            elif "Start" in event:
                self._start(event["Start"], span["start"], span["end"])
            elif "End" in event:
                self._end(name_of(event["End"]), span["end"])
            elif not self._hidden or "InlineHtml" in event:
                self._other(name := name_of(event), event[name], span["start"], span["end"])

    def _break(self, name: str, start: int, end: int) -> None:
        if name == "SoftBreak":
            self.runs.append(Run(start, "\n", end, Origin.LAYOUT))
        else:
            self.close(self._ending if name == "Rule" else LINE)

    def _start(self, tag: Any, start: int, end: int) -> None:
        name = name_of(tag)
        if name in _EMPHASIS:
            # The empty run tells an opening sign from a closing one.
            self.runs.append(Run(start, "", start, Origin.LAYOUT))
        elif name == "Link":
            self._link = len(self.runs), tag[name]["link_type"] not in ("Inline", "Reference")
        elif name == "Image":
            if not self.preferences.strip and not self._hidden:
                self.runs.append(Run(start, OBJECT, end, Origin.FIXED))
                self._hidden = f"image {end}"
        else:
            self.close(self._ending)
            self._items += name == "Item"
            self._ending = _ENDINGS.get(name, SENTENCE if self._items else LINE)
            self._hidden, self._raised = "", None
            self._start_block(name, start, end)

    def _start_block(self, name: str, start: int, end: int) -> None:
        keep = self.preferences.keep if self.preferences.strip else ()
        if name == "CodeBlock" and "code" not in keep:
            self._hidden = "code"
        elif name == "Item" and "numbers" in keep and (number := _ITEM_NUMBER.match(self.data, start)):
            self.runs.append(Run(number.start(1), number[1].decode(), number.end(), Origin.PLAIN))
            self.close(SENTENCE)
        elif name == "HtmlBlock":
            self._html, self._html_start = bytearray(), start

    def _end(self, name: str, end: int) -> None:
        if name == "Link":
            # The text of an autolink is its target, and that of a short reference is its label.
            first, is_fixed = self._link
            if is_fixed and not self.preferences.strip:
                self.runs[first:] = [run._replace(origin=Origin.FIXED) for run in in_full(self.runs[first:])]
        elif name == "Image":
            self._hidden = "" if self._hidden == f"image {end}" else self._hidden
        elif name == "Strikethrough":
            if self.data[end : end + 1].isalnum() or self.data[end : end + 1] == b"$":
                self.runs.append(Run(end, "\n", end, Origin.LAYOUT))
        elif name not in _EMPHASIS:
            self._end_block(name)

    def _end_block(self, name: str) -> None:
        if name == "HtmlBlock":
            self._read_html(self._html.decode())
        elif name == "CodeBlock":
            self._split_lines()
        self.close(self._ending)
        self._items -= name == "Item"
        self._ending, self._hidden = SENTENCE if self._items else LINE, ""
        if name in ("TableHead", "TableRow"):
            self.end_row()

    def _split_lines(self) -> None:
        runs = self.runs.copy()
        self.runs.clear()
        for run in runs:
            at = run[0]
            for line in run[1].splitlines(keepends=True):
                self.runs.append(Run(at, line, at := at + len(line.encode()), Origin.CODED))
                self.close()

    def _read_html(self, source: str) -> None:
        last, at = 0, self._html_start

        def in_bytes(offset: int) -> int:
            nonlocal last, at
            at, last = at + len(source[last:offset].encode()), offset
            return at

        for runs, ending in html.passages_in(source, self.preferences):
            # Backslashes are text in HTML, so an entity is the only escape there.
            origins = (Origin.VERBATIM if run.origin is Origin.PLAIN else run.origin for run in runs)
            self.runs += (Run(in_bytes(run.start), run.text, in_bytes(run.end), next(origins)) for run in runs)
            self.close(ending)
        self.end_row()

    def _other(self, name: str, content: Any, start: int, end: int) -> None:
        if name == "Html":
            # Spaces stand for the signs of a quote or a list around the block.
            self._html += self.data[start:end].rjust(end - self._html_start - len(self._html))
        elif name == "Code":
            source = self.data[start:end].decode().strip("`").strip()
            self.runs.append(self.code(start, end, source if "%" in content or "$" in content else content))
        elif name in ("InlineMath", "DisplayMath"):
            self.runs.append(self.code(start, end, plain_formula(content) if self.preferences.strip else ""))
        elif name == "InlineHtml" and (tag := _TAG.match(content)):
            self._inline_tag(tag[2].lower(), bool(tag[1]), start)
        elif name == "FootnoteReference" and self.preferences.strip and "footnotes" in self.preferences.keep:
            self.runs.append(Run(start, f"\n{content}", end, Origin.CODED))

    def _inline_tag(self, name: str, closes: bool, at: int) -> None:
        is_code = name in ("script", "style") or (name in html.CODE and not self.preferences.strip)
        if self._hidden:
            self._hidden = "" if closes and self._hidden == f"<{name}>" else self._hidden
        elif (is_code or name in self.preferences.skipped_elements) and not closes:
            self._hidden = f"<{name}>"
            self.runs.append(self.code(at, at, ""))
        elif name in html.ENDINGS:
            self.close(self._ending if self._ending == CELL else LINE)
            self._raised = None
        elif name == "sup" and not closes:
            self._raised = len(self.runs)
        elif name == "sup" and self._raised is not None:
            keeps_notes = self.preferences.strip and "footnotes" in self.preferences.keep
            self.runs[self._raised :] = html.superscript(in_full(self.runs[self._raised :]), False, keeps_notes)
            self._raised = None
        elif (name in html.APART or name == "sub") and self.runs and self.runs[-1][1][-1:].isdigit():
            self.runs.append(Run(at, "\n", at, Origin.LAYOUT))

    def located(self, passage: Passage) -> list[Run]:
        found, data, last = [], self.data, 0
        for start, text, end, origin in in_full(passage.runs):
            if origin is Origin.PLAIN and data[start] == ord("&") and text.encode() != data[start:end]:
                origin = Origin.CODED if len(text) == 1 else Origin.FIXED
            elif origin is Origin.PLAIN and start > last and data[start - 1] == ord("\\") and text[0] in _ESCAPABLE:
                found.append(Run(self.offset(start - 1), text[0], self.offset(start + 1), Origin.CODED))
                start, text = start + 1, text[1:]
                if not text:
                    last = end
                    continue
            found.append(Run(self.offset(start), text, self.offset(end), origin))
            last = end
        return found

    def protected(self, text: str) -> Iterator[tuple[int, int]]:
        return protected_spans(text)

    def written(self, new: str, place: Run, pieces: Sequence[Run]) -> str | None:
        return escaped(self.source, new, place, pieces)
