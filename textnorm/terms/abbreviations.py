"""Abbreviations that a text defines, as in "Wilson disease (WD)", by the method of Schwartz and Hearst (2003)."""

import re
from collections.abc import Iterator, Mapping
from typing import NamedTuple

_IN_BRACKETS = re.compile(r" ?\( ?([^\W_][\w/-]{0,10}(?: [\w-]{1,4})?) ?(?:[;,][^()\n]{0,40})?\)")
_SHORT_FIRST = re.compile(r"\b(\w{2,10}) \( ?([^()\n]{5,100}?) ?\)")
_WORD = re.compile(r"[^\s(),;:]+")
_TOKEN = re.compile(r"\w+(?:[-/]\w+)*")
_REACH = 200


class Definition(NamedTuple):
    """The long form is at `start:end`, and the brackets close at `after`."""

    short: str
    long: str
    start: int
    end: int
    after: int


def definitions(text: str) -> Iterator[Definition]:
    for found in _IN_BRACKETS.finditer(text):
        short, end = found[1], found.start()
        letters = [each for each in short.lower() if each.isalnum()]
        if len(letters) < 2 or not any(map(str.isupper, short)):
            continue
        earliest = max(
            end - _REACH, *(text.rfind(mark, max(end - _REACH, 0), end) + 1 for mark in ("\n", ". ", "(", ")"))
        )
        words = list(_WORD.finditer(text, earliest, end))[-min(len(letters) + 5, 2 * len(letters)) :]
        initials = words[-len(letters) :]
        is_acronym = [word[0][0].lower() for word in initials] == letters
        start = initials[0].start() if is_acronym else _start(text, words[0].start(), end, letters) if words else None
        if start is not None and end - start > len(short):
            yield Definition(short, text[start:end], start, end, found.end())


def _start(text: str, earliest: int, end: int, letters: list[str]) -> int | None:
    """The letters must stand in this order, and the first of them at the start of a word."""
    remaining = list(letters)
    for at in reversed(range(earliest, end)):
        if text[at].lower() == remaining[-1] and (len(remaining) > 1 or at == earliest or not text[at - 1].isalnum()):
            remaining.pop()
            if not remaining:
                return at
    return None


def long_forms(text: str) -> dict[str, str]:
    """Also of definitions the other way round, as in "WD (Wilson disease)"."""
    turned = (f"{found[2]} ({found[1]})" for found in _SHORT_FIRST.finditer(text))
    others = (each for one in turned for each in definitions(one) if each.start == 0)
    return {each.short: each.long for each in (*others, *definitions(text))}


def guessed(mention: str, text: str) -> dict[str, str]:
    """For capitals that the text uses and never defines: the first run of its words that has those initials."""
    if not (3 <= len(mention) <= 8 and mention.isalpha() and mention.isupper()):
        return {}
    found = re.search(r"\b" + "[ -]".join(rf"[{letter}{letter.lower()}][a-z]{{3,}}" for letter in mention), text)
    return {mention: found[0]} if found else {}


def expanded(mention: str, known: Mapping[str, str]) -> str:
    """Without the brackets of its own definitions, and with each known short form spelled out."""
    for each in reversed(list(definitions(mention)) if "(" in mention else ()):
        mention = mention[: each.end] + mention[each.after :]
    if not known or mention.strip() in known:
        return known.get(mention.strip(), mention)

    def spelled(token: re.Match[str]) -> str:
        return known.get(token[0]) or "-".join(known.get(part, part) for part in token[0].split("-"))

    return _TOKEN.sub(spelled, mention)


def used(mention: str, known: Mapping[str, str]) -> dict[str, str]:
    """Those of the known short forms that the mention has."""
    tokens = (
        [mention, *(part for token in _TOKEN.findall(mention) for part in (token, *token.split("-")))] if known else []
    )
    return {token: known[token] for token in tokens if token in known}
