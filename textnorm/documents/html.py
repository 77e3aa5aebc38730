"""HTML, by the standard library's parser."""

import html
import re
from collections.abc import Sequence
from html.parser import HTMLParser

from textnorm.documents.passages import CELL, LINE, OBJECT, SENTENCE, Noted, Origin, Passage, Run
from textnorm.documents.reader import POWER, RAISED, Preferences, Reader, with_entities

_BLOCKS = """address article aside blockquote body br button center details dialog div dl fieldset figure footer form
    head header hgroup hr html main menu nav noscript ol optgroup p pre section select table tbody tfoot thead ul"""
_SENTENCES = "caption dd dt figcaption h1 h2 h3 h4 h5 h6 legend li option summary title tr"
ENDINGS = dict.fromkeys(_BLOCKS.split(), LINE) | dict.fromkeys(_SENTENCES.split(), SENTENCE) | {"td": CELL, "th": CELL}
CODE = frozenset(["code", "kbd", "samp", "tt", "var", "math"])
# These stand apart from the text beside them, with or without a space.
APART = frozenset(["del", "img", "input", "ins", "label", "q", "s", "strike"])
_RAW = ("script", "style", "textarea", "xmp", "iframe", "noembed", "noframes")
# The text of an option is what its form sends.
_NO_TEXT = frozenset([*_RAW, "annotation", "datalist", "pre", "rp", "rt", "select", "svg", "template"])
_VOID = frozenset("area base br col embed hr img input link meta source track wbr".split())
# The parser departs from browsers at these. Each is replaced by as many characters.
_AS_BROWSERS = {"<![": "<!?", "<!-->": "<!??>", "<!--->": "<!???>", "--!>": "--->", "\n": "\r"}
_FOOTNOTE = re.compile(r"\s*(\[\w+\]|[*†‡]+)\s*")


class HtmlReader(Reader):
    def parse(self) -> None:
        _TextFinder(self, self.source).run()
        self.close()

    def located(self, passage: Passage) -> list[Run]:
        return _with_ends(passage.runs)

    def written(self, new: str, place: Run, pieces: Sequence[Run]) -> str | None:
        # After a bare < or &, letters would make a tag or an entity.
        if self.source[place.start - 1 : place.start] == "<" and not new[:1].isspace():
            return None
        return html.escape(new, quote=False)


def _with_ends(runs: list[Noted]) -> list[Run]:
    return [run if isinstance(run, Run) else Run(run[0], run[1], run[0] + len(run[1]), Origin.PLAIN) for run in runs]


def passages_in(source: str, preferences: Preferences) -> list[tuple[list[Run], str]]:
    """Returns the runs and the ending of each passage in some HTML."""
    reader = HtmlReader(preferences)
    return [(reader.located(each), each.ending) for each in reader.read(source, True)]


class _TextFinder(HTMLParser):
    CDATA_CONTENT_ELEMENTS = _RAW  # type: ignore[misc]

    def __init__(self, reader: Reader, source: str) -> None:
        super().__init__()
        for old, new in _AS_BROWSERS.items():
            source = source.replace(old, new)
        self._reader, self._runs, self._source, preferences = reader, reader.runs, source, reader.preferences
        self._strips, self._drops_notes = preferences.strip, "footnotes" not in preferences.keep
        self._skipped = (_NO_TEXT if self._strips else _NO_TEXT | CODE) | preferences.skipped_elements
        if self._strips and "code" in preferences.keep:
            self._skipped -= {"pre"}
        self._special = {*self._skipped, *ENDINGS, *APART, "sup", "sub", "a"}
        self._skipping, self._depth, self._ending, self._is_apart = "", 0, LINE, False
        self._raised: int | None = None  # the first run of a superscript
        self._is_note = False

    def run(self) -> None:
        """With no line feed in the text, a column is an offset. Whatever is unfinished at the end is markup."""
        self.feed(self._source + "<p>")

    def handle_data(self, data: str) -> None:
        if self._skipping:
            return
        start = self.getpos()[1]
        if self._is_apart:
            self._is_apart = False
            if data[0].isalnum() or data[0] in "$€£":
                self._runs.append(Run(start, "\n", start, Origin.LAYOUT))
        if "&" not in data and self._source.startswith(data, start):
            self._runs.append((start, data))
        else:
            end = self._source.find("<", start + 1)
            self._runs += with_entities(self._source, start, end if end > 0 else len(self._source))

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        if tag not in self._special:
            return
        if self._skipping:
            self._depth += tag == self._skipping
            return
        at = self.getpos()[1]
        if tag in ENDINGS:
            self._reader.close(self._ending)
            self._ending = self._ending if tag in ("br", "p") else ENDINGS[tag]
            self._raised = None
            if tag == "tr":
                self._reader.end_row()
        elif tag in APART or (tag == "sub" and self._runs and self._runs[-1][1][-1:].isdigit()):
            self._is_apart = True
            if self._strips and tag == "img" and (alt := dict(attrs).get("alt")):
                self._runs.append(Run(at, f"\n{alt}", at, Origin.CODED))
        elif tag == "sup":
            self._raised, self._is_note = len(self._runs), False
        self._is_note |= tag == "a"
        if tag in self._skipped and tag not in _VOID:
            self._skipping, self._depth = tag, 1
            if tag in CODE and not self._strips:
                self._runs.append(Run(at, OBJECT, at, Origin.FIXED))

    def handle_startendtag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        self.handle_starttag(tag, attrs)
        if tag == self._skipping:
            self.handle_endtag(tag)

    def handle_endtag(self, tag: str) -> None:
        if self._skipping:
            self._depth -= tag == self._skipping
            # The end of a ruby text may be left out.
            self._skipping = self._skipping if self._depth and tag != "ruby" else ""
        elif tag in ENDINGS:
            self._reader.close(self._ending)
            self._ending, self._raised = LINE, None
            if tag in ("tr", "table"):
                self._reader.end_row()
        elif tag in APART:
            self._is_apart = True
        elif tag == "sup" and self._raised is not None:
            runs = _with_ends(self._runs[self._raised :])
            self._runs[self._raised :] = superscript(runs, self._is_note, self._strips and not self._drops_notes)
            self._raised = None


def superscript(runs: list[Run], is_link: bool, keeps_notes: bool) -> list[Run]:
    """Returns the runs that stand for a superscript. A footnote's mark is no part of the text."""
    text = "".join(run.text for run in runs)
    if is_link or _FOOTNOTE.fullmatch(text):
        return [Run(runs[0].start, " ", runs[0].start, Origin.LAYOUT), *runs] if keeps_notes and runs else []
    return [run._replace(text=run.text.translate(RAISED)) for run in runs] if POWER.fullmatch(text) else runs
