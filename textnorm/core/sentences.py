"""Cuts text that arrives in pieces into sentences. Where a dot may not end one, it does not cut."""

import re
from collections.abc import Callable, Iterator

_CLOSING = "[\"'”’»“«)\\]*_」』）]*+"
_END = re.compile(rf"[\r\n]|([。！？]++{_CLOSING})|([.!?…।॥።؟۔]++){_CLOSING}")
_NEXT_WORD = re.compile(r"[^\S\r\n]*+([^\w\r\n]{0,8}+(\w{0,40}+))")
_LAST_LETTERS = re.compile(r"(\b[^\W\d] )?\b[^\W\d]\Z|\.[^\W\d]{1,2}\Z")
_SHORT_NAME = re.compile(r"\b[^\W\d]{2}\Z")
_REACH = 48  # characters before a dot


class SentenceSplitter:
    """`is_full_stop` takes a few words and the offset of a dot in them."""

    def __init__(self, is_full_stop: Callable[[str, int], bool]) -> None:
        self._is_full_stop = is_full_stop
        self._done: list[str] = []  # the start of the sentence, which no cut can depend on any more
        self._text, self._searched = "", 0

    def feed(self, text: str, *, is_last: bool = False) -> Iterator[str]:
        text, start, searched = self._text + text, 0, None
        for end in _END.finditer(text, self._searched):
            cuts = self._cuts(text, start, end, is_last)
            if cuts is None:
                searched = end.start()
                break
            if cuts:
                yield from self._sentence(text[start : end.end()])
                start = end.end()
        if is_last:
            yield from self._sentence(text[start:])
            start = len(text)
        searched = len(text) if searched is None else searched
        kept = max(start, searched - _REACH)
        self._done.append(text[start:kept])
        self._text, self._searched = text[kept:], searched - kept

    def _sentence(self, rest: str) -> Iterator[str]:
        sentence, self._done = "".join([*self._done, rest]).strip(), []
        return filter(None, [sentence])

    def _cuts(self, text: str, start: int, end: re.Match[str], is_last: bool) -> bool | None:
        """Returns None if that depends on text which has not come yet."""
        if not end[1] and not end[2]:
            return True
        if end.end() == len(text):
            return is_last or None
        if end[1] or not text[end.end()].isspace():
            return bool(end[1])
        following = _NEXT_WORD.match(text, end.end())
        assert following is not None
        if following.end() == len(text) and not is_last:
            return None
        if following[2][:1].islower():
            return False
        before = text[max(start, end.start() - _REACH) : end.start()]
        if end[2] != "." or not before[-1:].isalnum():
            return True
        return not _is_initial(before, following[2]) and self._is_full_stop(
            before + text[end.start() : following.end()], len(before)
        )


def _is_initial(before: str, following: str) -> bool:
    """J. Smith, Ch. B. Ford and U.S. Army, but not the last letter of B B C."""
    if letters := _LAST_LETTERS.search(before):
        return not (letters[1] and letters[0].isupper())
    return len(following) == 1 and bool((short := _SHORT_NAME.search(before)) and short[0].istitle())


def may_be_full_stop(text: str, dot: int) -> bool:
    """The guess for a language whose abbreviations are unknown: a number or a short word may own its dot."""
    word = re.split(r"\W", text[:dot])[-1]
    return not word[-1:].isdigit() and len(word) > (4 if word[:1].isupper() else 2)
