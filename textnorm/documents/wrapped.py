"""Hard-wrapped text, whose paragraphs end at an empty line."""

import re

from textnorm.documents.passages import Origin, Passage, Run
from textnorm.documents.reader import Preferences, Reader

_LINE_END = r"(?>\r\n|\r|\n)"
_GAP = re.compile(rf"{_LINE_END}[^\S\r\n]*+{_LINE_END}")
_LAST_GAP = re.compile(f".*{_GAP.pattern}", re.DOTALL)


class WrappedReader(Reader):
    def __init__(self, preferences: Preferences) -> None:
        super().__init__(preferences)
        self._last = ""

    def read(self, text: str, is_last: bool) -> list[Passage]:
        """Gives the paragraphs that are complete."""
        recent = self._last + text
        self._last, found = recent[-8:], None if is_last else _LAST_GAP.match(recent)
        cut = found.end() - len(recent) + len(text) if found else 0
        if cut <= 0:
            return super().read(text, is_last)
        passages = super().read(text[:cut], True)
        source = self.source
        super().read(text[cut:], False)
        self.source = source
        return passages

    def parse(self) -> None:
        start = 0
        for first, last in [*(gap.span() for gap in _GAP.finditer(self.source)), (len(self.source),) * 2]:
            self.runs.append(Run(start, self.source[start:first], first, Origin.PLAIN))
            self.close()
            start = last
