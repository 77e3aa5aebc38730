"""XML, by expat, with what TEI, XHTML and DocBook say about text. It reads a document piece by piece."""

import html.entities
import re
from collections.abc import Sequence
from xml.parsers import expat

from textnorm.documents.html import CODE, ENDINGS
from textnorm.documents.passages import CELL, JOIN, LINE, OBJECT, SENTENCE, Origin, Passage, Run, character_offsets
from textnorm.documents.reader import DOCUMENT_LIMIT, POWER, RAISED, MarkupError, Preferences, Reader, too_large, utf8

NESTING_LIMIT = 1_000
ENTITY_LIMIT = 10_000  # characters that one entity may stand for
_TEI_BLOCKS = "ab back byline closer dateline front l lg list note opener salute signed sp speaker stage text trailer"
# Whatever stands inside one of these is a part of its text.
_TEXT_BLOCKS = frozenset("ab cell dd dt h1 h2 h3 h4 h5 h6 item l li note p para td th".split())
_ENDINGS = ENDINGS | dict.fromkeys([*_TEI_BLOCKS.split(), "para"], LINE) | {"cell": CELL}
_ENDINGS |= dict.fromkeys(["head", "item", "row"], SENTENCE)
_INLINE = frozenset("a b c em emph emphasis g hi i pc seg span strong u".split())
_NO_TEXT = frozenset("teiHeader binaryObject egXML fw pre programlisting screen script style svg".split())
_CODE = CODE | {"formula", "literal"}
_MILESTONES = frozenset(["lb", "pb", "cb"])
_SOURCE_FORMS = frozenset(["orig", "sic", "abbr"])  # in a choice, beside the form to read
# A letter in no word list, so that the rest of a word with a gap is not taken for a word
_MISSING = "\u01c2"
_REFERENCE = re.compile(r"&([^&;#\s]+);")


class XmlReader(Reader):
    joins_words = True
    endings, text_blocks = _ENDINGS, _TEXT_BLOCKS

    def __init__(self, preferences: Preferences) -> None:
        super().__init__(preferences)
        # The text is decoded already, so its declaration is overruled.
        self._parser = parser = expat.ParserCreate("utf-8")
        parser.StartElementHandler, parser.EndElementHandler = self._start, self._end
        parser.CharacterDataHandler, parser.EntityDeclHandler = self._text, self._declare
        parser.StartCdataSectionHandler = parser.EndCdataSectionHandler = self._toggle_cdata
        parser.XmlDeclHandler, parser.SkippedEntityHandler = self._note_encoding, self._entity
        # With this handler, expat expands no entity in text. With none for external entities, it loads none.
        parser.DefaultHandler = self._other
        self._data, self._base, self._pending = bytearray(), 0, bytearray()  # from the offset `_base` on
        self._given, self._given_base, self._offset = b"", 0, character_offsets(b"")
        self._entities: dict[str, str | None] = {}
        self._open: list[tuple[str, bool]] = [("", False)]  # each element, and whether its parent holds text
        self._holds_text, self._skipping, self._ending, self._in_cdata, self._is_unicode = False, 0, LINE, False, True
        self._raised: int | None = None
        self._no_text = _NO_TEXT | preferences.skipped_elements | ({"choice"} if preferences.choice else set())
        self._no_text -= {"pre", "programlisting", "screen"} if "code" in preferences.keep else set()
        self.prefix = ""  # of the root's name

    def read(self, text: str, is_last: bool) -> list[Passage]:
        self._pending += utf8(text)
        self.source = ""
        # expat reads an unfinished tag from its start each time, so it is called the less often, the more is held.
        if len(self._pending) * 8 < len(self._data) and not is_last:
            return []
        self._data += self._pending
        if is_last and not self._base and not self._data.strip():
            self.source = self._data.decode()
            return []
        self._is_last = is_last
        self.parse()
        count = len(self.passages)
        while count and not is_last and self.passages[count - 1].ending not in (LINE, SENTENCE):
            count -= 1
        passages, self.passages[:] = self.passages[:count], self.passages[count:]
        held = self.passages[0].runs if self.passages else self.runs
        cut = (
            len(self._data) if is_last else (held[0][0] if held else max(self._parser.CurrentByteIndex, 0)) - self._base
        )
        self._given, self._given_base = bytes(self._data[:cut]), self._base
        del self._data[:cut]
        if len(self._data) > DOCUMENT_LIMIT:
            raise too_large(self._parser.CurrentLineNumber)
        self._base, self.source, self._offset = self._base + cut, self._given.decode(), character_offsets(self._given)
        return passages

    def parse(self) -> None:
        data, self._pending = self._pending, bytearray()
        try:
            self._parser.Parse(data, self._is_last)
        except expat.ExpatError as error:
            cause = f"the XML is malformed at column {error.offset + 1} ({expat.ErrorString(error.code)})"
            raise MarkupError(error.lineno, f"{cause}. Correct it, or name another markup.") from None
        if self._is_last:
            self.close(self._ending)

    def located(self, passage: Passage) -> list[Run]:
        found, data, base = [], self._given, self._given_base
        for run in passage.runs:
            start, text = run[0] - base, run[1]
            if isinstance(run, Run):
                end, origin = run.end - base, run.origin
            elif data.startswith(b"&", start):
                end, origin = data.index(b";", start) + 1, Origin.CODED
            else:
                end, origin = start + len(text.encode()) + data.startswith(b"\r\n", start), Origin.PLAIN
            found.append(Run(self._offset(start), text, self._offset(end), origin))
        return found

    def written(self, new: str, place: Run, pieces: Sequence[Run]) -> str | None:
        escaped = html.escape(new, quote=False)
        if place.origin is not Origin.VERBATIM:
            return escaped
        is_safe = "]" not in new and ">" not in new and (self._is_unicode or new.isascii())
        return new if is_safe else f"]]>{escaped}<![CDATA["

    def _text(self, text: str) -> None:
        self.runs.append((self._parser.CurrentByteIndex, text))

    def _verbatim(self, text: str) -> None:
        at = self._parser.CurrentByteIndex
        size = len(text.encode()) + self._data.startswith(b"\r\n", at - self._base)
        self.runs.append(Run(at, text, at + size, Origin.VERBATIM))

    def _after_number(self, text: str) -> None:
        """Two numbers in two elements are not one."""
        if text[0].isdigit():
            self.mark("\n")
        self._listen()
        self._text(text)

    def _listen(self) -> None:
        self._parser.CharacterDataHandler = (
            _ignore if self._skipping else self._verbatim if self._in_cdata else self._text
        )

    def mark(self, text: str, origin: Origin = Origin.LAYOUT) -> None:
        at = self._parser.CurrentByteIndex
        self.runs.append(Run(at, text, at, origin))

    def skip(self) -> None:
        """Passes over the content of the element that has just started."""
        self._skipping = len(self._open)
        self._listen()

    def _start(self, name: str, attributes: dict[str, str]) -> None:
        if ":" in name:
            prefix, _, name = name.rpartition(":")
            self.prefix = f"{prefix}:" if len(self._open) == 1 else self.prefix
        holds_text = self._holds_text or (name not in self.endings and self._text_precedes())
        self._open.append((name, holds_text))
        self._holds_text = name in self.text_blocks or (holds_text and name not in self.endings)
        if len(self._open) > NESTING_LIMIT + 1:
            raise self.error(f"elements are nested over {NESTING_LIMIT:,} deep, which is the limit. Flatten them.")
        if not self._skipping:
            self.start(name, attributes)

    def _text_precedes(self) -> bool:
        """Whether text stands between the last tag and this one."""
        at = self._parser.CurrentByteIndex - self._base
        return bool(self.runs) and bool(self._data[self._data.rfind(b">", 0, at) + 1 : at].strip())

    def start(self, name: str, attributes: dict[str, str]) -> None:
        parent, in_text = self._open[-2][0], self._open[-1][1]
        if name in self.endings:
            self.close(self._ending)
            self._ending, self._raised = self._ending if name in ("br", "p") else self.endings[name], None
        elif name in _MILESTONES:
            self.mark(JOIN if attributes.get("break") == "no" else "\n")
        elif name == "sup" or (name == "hi" and attributes.get("rend", "").startswith("sup")):
            self._raised = len(self.runs)
        elif name == "gap":
            self.mark("…" if self.preferences.strip else _MISSING, Origin.FIXED)
        elif not in_text:
            self.close(self._ending)
            self._raised = None
        elif name not in _INLINE or self._data.endswith(b">", 0, self._parser.CurrentByteIndex - self._base):
            self._keep_numbers_apart()
        if name in self._no_text or name == "gap" or (parent == "choice" and name in _SOURCE_FORMS):
            self.skip()
        elif name in _CODE and not self.preferences.strip:
            self.mark(OBJECT, Origin.FIXED)
            self.skip()

    def _keep_numbers_apart(self) -> None:
        if self.runs and self.runs[-1][1][-1:].isdigit():
            self._parser.CharacterDataHandler = self._after_number

    def _end(self, _: str) -> None:
        name, self._holds_text = self._open.pop()
        if self._skipping > len(self._open):
            self._skipping = 0
            self._listen()
        if not self._skipping:
            self.end(name)

    def end(self, name: str) -> None:
        if name in self.endings:
            self.close(self._ending)
            self._ending, self._raised = LINE, None
            if name in ("row", "tr"):
                self.end_row()
        elif self._raised is not None and name in ("sup", "hi"):
            runs = self.runs[self._raised :]
            if POWER.fullmatch(text := "".join(run[1] for run in runs)):
                at = runs[0][0]
                if self._data.startswith(text.encode(), at - self._base):
                    self.runs[self._raised :] = [Run(at, text.translate(RAISED), at + len(text.encode()), Origin.PLAIN)]
            self._raised = None
        elif name not in _INLINE:
            self._keep_numbers_apart()

    def _toggle_cdata(self) -> None:
        self._in_cdata = not self._in_cdata
        self._listen()

    def _note_encoding(self, version: str, encoding: str | None, standalone: int) -> None:
        self._is_unicode = (encoding or "utf").lower().startswith("utf")

    def _declare(self, name: str, is_parameter: bool, value: str | None, *_: str | None) -> None:
        """The limit holds for each entity as it is declared, so a bomb is refused before it is used."""
        if is_parameter or name in self._entities:
            return
        size = len(value or "") + sum(len(self._entities.get(each) or "") for each in _REFERENCE.findall(value or ""))
        if size > ENTITY_LIMIT:
            raise self.error(f"&{name}; stands for over {ENTITY_LIMIT:,} characters, which is the limit. Write it out.")
        self._entities[name] = value and _REFERENCE.sub(lambda inner: self._value(inner[1]) or inner[0], value)

    def _value(self, name: str) -> str | None:
        return self._entities.get(name, html.entities.html5.get(f"{name};"))

    def _other(self, text: str) -> None:
        if text.startswith("&") and len(self._open) > 1:
            self._entity(text[1:-1], False)

    def _entity(self, name: str, is_parameter: bool) -> None:
        if self._skipping or is_parameter:
            return
        value, at = self._value(name), self._parser.CurrentByteIndex
        if value is None or re.search("<.|&.+;", value):
            if self.preferences.strip:
                raise self.error(f"&{name}; is external, undeclared or holds markup, so it has no text. Write it out.")
            value = OBJECT
        is_fixed = value == OBJECT or (len(value) != 1 and not self.preferences.strip)
        self.runs.append(Run(at, value, at + len(name.encode()) + 2, Origin.FIXED if is_fixed else Origin.CODED))

    def error(self, message: str) -> MarkupError:
        return MarkupError(self._parser.CurrentLineNumber, message)


def _ignore(text: str) -> None:
    pass
