"""SubRip and WebVTT. Their libraries give no offsets, and write a file anew, so the lines are read here."""

import html
import re
from collections.abc import Iterator, Sequence

from textnorm.documents.passages import Origin, Run
from textnorm.documents.reader import MarkupError, Reader, with_entities

_LINE = re.compile(r"([^\r\n]*)(?:\r\n|\r|\n|\Z)")
_TIME = r"-?\d+:\d+(?::\d+)?(?:[,.:]\d+)?"
_TIMING = re.compile(rf"\s*{_TIME}\s*-->\s*{_TIME}(?!\S)")
_BROKEN_TIMING = re.compile(r"\s*\d+:\d+:\d+[,.]\d|\s*[\d:,.]+\s*[-–—]+>")
_NUMBER = re.compile(r"\s*\d+\s*")
_TAGS = r"(?:<[^<>]*>|\{[^{}]*\}|[ \t])*+"
_DASH = re.compile(f"{_TAGS}[-–—](?=( ?))")
_SRT_TAG = re.compile(r"</?[a-zA-Z][^<>]*>|\{\\[^{}]*\}|\{[yY]:\w+\}")
_VTT_TAG = re.compile(r"<rt\b[^<>]*>[^<]*|<[^<>]*>?")


class _CueReader(Reader):
    tag: re.Pattern[str]

    def lines(self) -> Iterator[tuple[int, re.Match[str]]]:
        return enumerate(_LINE.finditer(self.source, self.source.startswith("\ufeff")), 1)

    def cue(self, lines: Sequence[re.Match[str]]) -> None:
        """A dash at the start of a line gives it to another speaker. Alone before a digit, it is a minus sign."""
        dashes = [_DASH.match(self.source, *line.span(1)) for line in lines]
        for line, dash in zip(lines, dashes, strict=True):
            start, end = line.span(1)
            is_minus = dash and self.source[dash.end() : dash.end() + 1].isdigit() and sum(map(bool, dashes)) == 1
            if dash and not is_minus:
                self.close()
                start = dash.end()
            for tag in self.tag.finditer(self.source, start, end):
                self.runs += self.text(start, tag.start())
                start = tag.end()
            self.runs += *self.text(start, end), Run(end, "\n", line.end(), Origin.LAYOUT)
        self.close()

    def text(self, start: int, end: int) -> Iterator[Run]:
        yield Run(start, self.source[start:end], end, Origin.PLAIN)


class SrtReader(_CueReader):
    tag = _SRT_TAG

    def parse(self) -> None:
        """Players take empty lines inside a cue, and none between two, so the time codes decide."""
        lines = [(number, line) for number, line in self.lines() if line[1].strip()]
        timed = [bool(_TIMING.match(line[1])) for _, line in lines]
        cue: list[re.Match[str]] | None = None
        for (number, line), is_timing, is_before in zip(lines, timed, [*timed[1:], False], strict=False):
            if is_timing:
                self.cue(cue or ())
                cue = []
            elif _BROKEN_TIMING.match(line[1]):
                raise MarkupError(number, "cannot read the time code. Write it as 00:00:01,000 --> 00:00:02,500.")
            elif is_before and _NUMBER.fullmatch(line[1]):
                continue
            elif cue is not None:
                cue.append(line)
            elif not _NUMBER.fullmatch(line[1]):
                raise MarkupError(number, "text stands before the first time code. Remove it, or name another markup.")
        self.cue(cue or ())

    def written(self, new: str, place: Run, pieces: Sequence[Run]) -> str | None:
        """SubRip has no escapes."""
        return None if self.tag.search(new) or "-->" in new else new


class VttReader(_CueReader):
    tag = _VTT_TAG

    def parse(self) -> None:
        if self.source and not re.match(r"\ufeff?WEBVTT(?!\S)", self.source):
            raise MarkupError(1, "WebVTT must start with the word WEBVTT. Add it, or name another markup.")
        cue: list[re.Match[str]] | None = None
        in_other, first = True, 0  # the header, a note, a style or a region; the line of a cue's name
        for number, line in self.lines():
            if "-->" in line[1] or not line[1]:
                self._payload(cue)
                is_timed = _TIMING.match(line[1])
                if (line[1] and not is_timed and not in_other) or (first and not line[1]):
                    raise _no_time_code(number if line[1] else first)
                cue, in_other, first = [] if is_timed else None, in_other and bool(line[1]) and not is_timed, 0
            elif cue is not None:
                cue.append(line)
            elif not first and re.match(r"(NOTE|STYLE|REGION)\b", line[1]):
                in_other = True
            elif not in_other and line[1].strip():
                if first:
                    raise _no_time_code(number)
                first = number

    def _payload(self, lines: Sequence[re.Match[str]] | None) -> None:
        # The cues of a metadata track hold JSON.
        if lines and not (re.match(r'\s*\{\s*("|$)', lines[0][1]) and lines[-1][1].rstrip().endswith("}")):
            self.cue(lines)

    def text(self, start: int, end: int) -> Iterator[Run]:
        return with_entities(self.source, start, end)

    def written(self, new: str, place: Run, pieces: Sequence[Run]) -> str:
        return html.escape(new, quote=False)


def _no_time_code(line: int) -> MarkupError:
    return MarkupError(line, "this cue has no time code that can be read. Write one as 00:01.000 --> 00:02.500.")
