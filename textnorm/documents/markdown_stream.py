"""Streams Markdown. The unfinished block is parsed again as it grows, up to where later text could change its parse."""

import re
from typing import NamedTuple

from textnorm.core.edits import Analysis
from textnorm.core.stage import TextStage, TextStream, checked_text
from textnorm.documents.formulas import unfinished_formula
from textnorm.documents.markdown import FRONT_MATTER, INLINE_TAGS, MarkdownReader, name_of
from textnorm.documents.passages import Origin, Passage, in_full
from textnorm.documents.reader import Preferences, utf8
from textnorm.documents.reading import PassageNormalizer
from textnorm.documents.rendering import Renderer

# Parsing again costs as much as the block is long, so it waits until the block has grown by this share.
_GROWTH, _LEAST_GROWTH, _SHORT_BLOCK = 16, 12, 2_000
_MOST_RETRIES = 4
_SPACE = re.compile(r"\s")
_PAUSE = re.compile(r"[\r\n]")
_UP_TO_SPACE = re.compile(r".*[ \t\r\n]", re.DOTALL)
# A line's kind is known once a letter has come, unless it may be a fence, a tag, a definition or a row.
_KNOWN_LINE = re.compile(r"(?:[^\w`~<\[|]|[\d_])*+[^\W\d_][^|]*")
_BLANK_LINE_AT_END = re.compile(r"(?>\r\n|\r|\n)[ \t]*[\r\n]+\Z")
_OPEN_FRONT_MATTER = re.compile(rb"(?:\xef\xbb\xbf)?(?:%b|---[ \t]*\r?\n)[^\n]*\Z" % FRONT_MATTER)
_OPENER = re.compile(rb"[`\[]|<[^\s]|(?:[*~]|(?<![0-9A-Za-z])_)[^\s]")
_OPEN_DEFINITION = re.compile(rb"(?<![^\r\n])[^\r\n\[a-zA-Z]*+\[[^\[\]]*+\]:")
_AT_MARGIN = re.compile(rb"(?<=[\r\n])\S")
_LAST_WORD_END = re.compile(r".*[\w.,;:!?](?= \w)", re.DOTALL)
_LABEL = re.compile(r"\[(?!\^)([^\[\]]{1,999})\]")
_WHOLE_LINES = ("CodeBlock", "Heading", "TableCell", "Rule")


class _Parse(NamedTuple):
    """Offsets count the bytes of `reader.data`."""

    reader: MarkdownReader
    passages: list[Passage]
    leaf: str  # the kind of the last block that holds no other
    leaf_start: int
    top_start: int  # of the last block or list item from which parsing can start anew


class MarkdownStream(TextStream):
    by_lines = False

    def __init__(self, stage: TextStage, normalize: PassageNormalizer, preferences: Preferences) -> None:
        super().__init__(stage)
        self._normalize, self._preferences = normalize, preferences
        self._start()

    def _start(self) -> None:
        self._tail: list[str] = []  # the source from the start of the last block
        self._size = self._tried = self._given = 0  # of the tail; its size when it was parsed; the output given of it
        self._definitions: list[str] = []
        self._at_start, self._waits_for_end = True, False

    def feed(self, text: str) -> str:
        self._tail.append(checked_text(text))
        self._size += len(text)
        has_grown = self._size - self._tried >= max(_LEAST_GROWTH, self._size // _GROWTH) and _SPACE.search(text)
        if self._waits_for_end or not (has_grown or (self._size < _SHORT_BLOCK and _PAUSE.search(text))):
            return ""
        self._tail, self._tried = ["".join(self._tail)], self._size
        parse = self._settled(self._tail[0])
        return self._advance(parse) if parse else ""

    def flush(self) -> str:
        earlier = "".join(f"{each}\n" for each in self._definitions)
        text = self._text(earlier + "".join(self._tail))[len(self._text(earlier)) + self._given :]
        self._start()
        return text

    def _text(self, source: str, at_start: bool | None = None) -> str:
        reader = MarkdownReader(self._preferences, at_start=self._at_start if at_start is None else at_start)
        return Renderer(self._normalize, reader).text(reader.read(source, True))

    def _advance(self, parse: _Parse) -> str:
        reader, source = parse.reader, parse.reader.source
        analysis = Renderer(self._normalize, reader).analysis(parse.passages)
        if self._depends_on_definitions(parse, analysis):
            self._waits_for_end = True
            return ""
        final = self._final(parse)
        end = len(analysis.text) if final == len(source) else analysis.to_output(0, final)[1]
        text, self._given = analysis.text[self._given : end], max(end, self._given)
        if 0 < (cut := reader.offset(parse.top_start)) <= final:
            self._given -= len(self._text(source[:cut]))
            self._definitions += [source[:cut]] * ("]:" in source[:cut])
            self._tail, self._at_start = [self._tail[0][cut:]], False
            self._size = self._tried = self._size - cut
        return text

    def _settled(self, text: str) -> _Parse | None:
        """Parses the longest start of the text that holds no sign which later text may pair up with."""
        if self._at_start and _OPEN_FRONT_MATTER.match(utf8(text)):
            return None
        for _ in range(_MOST_RETRIES):
            parse = self._parsed(_whole_words(text))
            data, is_closed = parse.reader.data, _is_closed(parse)
            end = min(unfinished_formula(data), len(data) if is_closed else _first_opener(parse))
            if end == len(data):
                return parse
            text = parse.reader.source[: parse.reader.offset(end)]
        return None

    def _parsed(self, text: str) -> _Parse:
        reader = MarkdownReader(self._preferences, at_start=self._at_start)
        passages, leaf, leaf_start, top_start, depth = reader.read(text, True), "", 0, 0, 0
        has_ended = False
        for event, span in reader.events:
            kind, start = name_of(event), span["start"]
            name = name_of(event[kind]) if kind in ("Start", "End") else kind
            if kind == "Rule" or (kind == "Start" and name not in INLINE_TAGS):
                is_top = depth == (name == "Item") and _AT_MARGIN.match(reader.data, start)
                leaf, leaf_start, top_start, has_ended = name, start, start if is_top else top_start, kind == "Rule"
                depth += kind == "Start"
            elif kind == "End" and name not in INLINE_TAGS:
                depth, has_ended = depth - 1, True
            elif has_ended:  # the text of a tight item goes on after a block inside it
                leaf, leaf_start, has_ended = "Item", start, False
        return _Parse(reader, passages, leaf, leaf_start, top_start)

    def _final(self, parse: _Parse) -> int:
        """Returns the offset in the source up to which the output is final."""
        reader = parse.reader
        if _is_closed(parse):
            return len(reader.source)
        if not parse.passages or parse.passages[-1].runs[-1][0] < parse.leaf_start:
            return 0
        passage = parse.passages[-1]
        prepared, stage = self._normalize.prepared(reader, passage)[0], self._normalize.stage
        decided = stage.analyze(prepared.text).to_source(*[len(stage.stream().feed(prepared.text))] * 2)[0]
        pieces, room = passage.pieces(reader.located(passage)), prepared.to_source(decided, decided)[0]
        final = 0
        for run in pieces:
            # The cut comes after a whole word, and before a space that a word follows.
            if run.origin is Origin.PLAIN and room > 0 and (word := _LAST_WORD_END.match(run.text, 0, room + 1)):
                final = run.start + word.end()
            room -= len(run.text)
        return final

    def _depends_on_definitions(self, parse: _Parse, analysis: Analysis) -> bool:
        """Text in square brackets is a link if a definition comes anywhere in the document."""
        source = parse.reader.source
        if not any(
            "[" in run[1] for passage in parse.passages for run in in_full(passage.runs) if run.origin is Origin.PLAIN
        ):
            return False
        labels = (" ".join(each.replace(">", " ").split()) for each in _LABEL.findall(source))
        definitions = "".join(f"[{label}]: x\n\n" for label in labels if label)
        defined = self._text(definitions + source, at_start=False)
        return "][" in source or defined != self._text(definitions, at_start=False) + analysis.text


def _whole_words(text: str) -> str:
    """Cuts a text after its last space, or after its last line if the next may still be of any kind."""
    text = found[0] if (found := _UP_TO_SPACE.match(text)) else ""
    line = max(text.rfind("\n"), text.rfind("\r")) + 1
    return text if _KNOWN_LINE.fullmatch(text, line) else text[:line]


def _is_closed(parse: _Parse) -> bool:
    source = parse.reader.source
    if parse.leaf == "HtmlBlock" or not source.endswith(("\n", "\r")):
        return False
    if _BLANK_LINE_AT_END.search(source[-80:]):
        return True
    data = parse.reader.data
    return parse.leaf in _WHOLE_LINES and not _OPEN_DEFINITION.search(data, _last_blank_line(data))


def _last_blank_line(data: bytes) -> int:
    return max(data.rfind(b"\n\n"), data.rfind(b"\n\r\n"), 0)


def _first_opener(parse: _Parse) -> int:
    """Returns the offset of the first thing in the last block that later text could give another meaning."""
    data, start = parse.reader.data, parse.leaf_start
    if parse.leaf == "HtmlBlock":
        return start
    # A definition gives no events, and its title may run over several lines.
    if definition := _OPEN_DEFINITION.search(data, _last_blank_line(data)):
        return definition.start()
    if parse.leaf == "CodeBlock":
        return max(data.rfind(b"\n"), data.rfind(b"\r")) + 1
    found = [len(data)]
    for event, span in parse.reader.events:
        if span["start"] >= start and not isinstance(event, str):
            if "InlineHtml" in event:
                found.append(span["start"])
            elif "Text" in event and (sign := _OPENER.search(data, span["start"], span["end"] + 1)):
                found += [sign.start()] * (sign.start() < span["end"])
    # A line with a bar heads a table if a line of dashes follows.
    last_line = max(data.rfind(each, 0, len(data.rstrip(b"\r\n"))) for each in (b"\n", b"\r")) + 1
    if parse.leaf != "TableCell" and b"|" in data[last_line:]:
        found.append(last_line)
    return min(found)
