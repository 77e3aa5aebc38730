"""Replaces web and mail addresses with placeholders."""

from collections.abc import Iterator

import regex

from textnorm.core.words import LETTER
from textnorm.tasks.text.step import Replacement, TextRewriter

# In Chinese or Thai no space ends an address, so their letters are no part of one. Soft hyphens and zero-width
# spaces are put into long addresses to let them wrap.
_WORD = rf"{LETTER}0-9\xad\u200b"
_PATH = rf"[{_WORD}\-._~:/?#@!$&'*+,;=%]"
# Korean and Telugu attach endings to a name, so a part of a host that starts in Latin letters ends with them.
_LABEL = rf"(?:[\p{{Latin}}0-9\xad\u200b\-_]++|[{_WORD}\-_]++)"
_URL = regex.compile(
    rf"""
    (?: (?<![A-Za-z0-9]) (?i:https?|ftps?):// (?:[{_WORD}\-._~%:]{{1,256}}+@)?
      | (?<![{_WORD}@./\-]) (?i:www)\. (?=[{_WORD}\-]++\.[{_WORD}]) )
    (?: {_LABEL} (?:\.{_LABEL})*+ | \[[0-9A-Fa-f:.]++\] ) (?::[0-9]++)?
    (?: [/?\#] (?: {_PATH}++ | \({_PATH}*+\) | \[{_PATH}*+\] )*+ )?
    """,
    regex.V1 | regex.VERBOSE,
)
_SENTENCE_PUNCTUATION = ".,;:!?'*"
_MAIL = regex.compile(
    rf"""
    (?<![{_WORD}_%+\-]) (?i:mailto:)? [{_WORD}_] [{_WORD}_%+.'\-]{{0,63}}+ @
    (?![0-9]x\.(?:png|jpe?g|gif|webp|svg)\b)  # logo@2x.png is a file
    (?:[{_WORD}\-]{{1,63}}+\.){{1,8}} (?:xn--[a-z0-9\-]++|[A-Za-z]{{2,63}}+|{LETTER}{{2,63}}+)
    """,
    regex.V1 | regex.VERBOSE,
)


class Urls(TextRewriter):
    kind = "url"

    def _replacements(self, text: str) -> Iterator[Replacement]:
        for found in _URL.finditer(text) if "://" in text or "www." in text.lower() else ():
            yield found.start(), found.start() + len(found[0].rstrip(_SENTENCE_PUNCTUATION)), "[URL]", "placeholder"


class MailAddresses(TextRewriter):
    kind = "email"

    def _replacements(self, text: str) -> Iterator[Replacement]:
        for found in _MAIL.finditer(text) if "@" in text else ():
            yield found.start(), found.end(), "[EMAIL]", "placeholder"
