"""SSML, whose elements say how their text is read."""

from textnorm.documents.passages import INLINE, LINE, OBJECT, SENTENCE, Hint, Origin, Passage, Run
from textnorm.documents.reader import Preferences
from textnorm.documents.xml import XmlReader

_NO_TEXT = frozenset(["desc", "lexicon", "meta", "metadata"])


class SsmlReader(XmlReader):
    joins_words = False
    endings = {"speak": LINE, "p": LINE, "s": SENTENCE}  # noqa: RUF012
    text_blocks = frozenset(endings)

    def __init__(self, preferences: Preferences) -> None:
        super().__init__(preferences)
        self._languages: list[str | None] = [None]
        self._marked: list[Hint] = []  # for each open element, with no end yet
        self._hints: list[Hint] = []

    def close(self, ending: str = LINE) -> None:
        count = len(self.passages)
        self._hints += [each._replace(last=len(self.runs)) for each in self._marked if each.kind][:1]
        self._marked = [each._replace(first=0) for each in self._marked]
        super().close(ending)
        if len(self.passages) > count:
            self.passages[-1].lang, self.passages[-1].hints = self._languages[-1], self._hints
        elif count and self.passages[-1].ending == INLINE:
            self.passages[-1].ending = ending
        self._hints = []

    def start(self, name: str, attributes: dict[str, str]) -> None:
        lang = attributes.get("xml:lang") or self._languages[-1]
        if name in self.endings:
            super().start(name, attributes)
        elif lang != self._languages[-1]:
            self.close(INLINE)
        elif name in ("break", "audio"):
            self.mark("\n")
        self._languages.append(lang)
        kind = {"say-as": attributes.get("interpret-as", ""), "phoneme": "phoneme"}.get(name, "")
        self._marked.append(Hint(len(self.runs), 0, kind, attributes.get("format", "")))
        if name == "sub" and "alias" in attributes:
            self.mark(*((attributes["alias"], Origin.CODED) if self.preferences.strip else (OBJECT, Origin.FIXED)))
            self.skip()
        elif name in _NO_TEXT or name in self.preferences.skipped_elements:
            self.skip()

    def end(self, name: str) -> None:
        if (hint := self._marked.pop()).kind and not any(each.kind for each in self._marked):
            self._hints.append(hint._replace(last=len(self.runs)))
        if name in self.endings:
            super().end(name)
        elif self._languages[-1] != self._languages[-2]:
            self.close(INLINE)
        self._languages.pop()


def hinted_spans(passage: Passage, runs: list[Run], pieces: list[Run]) -> list[tuple[int, int, Hint]]:
    """Returns the span of the text for each hint, without spaces at its ends."""
    spans, index, at = [], 0, 0
    for hint in (each for each in passage.hints if each.first < each.last):
        ends = []
        for place in runs[hint.first].start, runs[hint.last - 1].end:
            while index < len(pieces) and pieces[index].start < place:
                index, at = index + 1, at + len(pieces[index].text)
            ends.append(at)
        text = passage.text[ends[0] : ends[1]]
        if text.strip():
            spans.append((ends[1] - len(text.lstrip()), ends[0] + len(text.rstrip()), hint))
    return spans
