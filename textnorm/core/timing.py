"""Carries the times of words across edits."""

import string
from collections.abc import Callable, Iterable, Iterator, Mapping
from datetime import timedelta
from itertools import accumulate, pairwise
from numbers import Real
from typing import Any, NamedTuple

from textnorm.core.edits import Analysis
from textnorm.core.errors import InputError


class TimedWord(NamedTuple):
    word: str
    start: float
    end: float


class _Stretch(NamedTuple):
    """A span of the normalized text, and when it was said."""

    first: int
    last: int
    start: float
    end: float


def retimed(analyze: Callable[[str], Analysis], words: Iterable[Any], separator: str) -> list[TimedWord]:
    """Words under one edit share their time. Where it writes several words, they divide it by their lengths."""
    spoken = _spoken(words, separator)
    analysis = analyze(separator.join(word.word for word in spoken))
    stretches: list[_Stretch] = []
    position = 0
    for word, start, end in spoken:
        first, last = analysis.to_output(position, position + len(word))
        position += len(word) + len(separator)
        if stretches and (first < stretches[-1].last or (separator and first == stretches[-1].last)):
            first, _, start, _ = stretches.pop()
        stretches.append(_Stretch(first, last, start, end))
    return [word for each in stretches for word in _divided(analysis.text[each.first : each.last].split(), each)]


def _divided(words: list[str], stretch: _Stretch) -> Iterator[TimedWord]:
    lengths = list(accumulate(map(len, words)))
    inner = (stretch.start + (stretch.end - stretch.start) * length / lengths[-1] for length in lengths[:-1])
    for word, times in zip(words, pairwise([stretch.start, *inner, stretch.end]), strict=False):
        yield TimedWord(word, *times)


def _spoken(items: Iterable[Any], separator: str) -> list[TimedWord]:
    """Returns the words that have text, without their outer spaces, and each with an end."""
    read = [_checked(item, number) for number, item in enumerate(items, 1)]
    groups: list[list[TimedWord]] = []
    for index, (word, start, end) in enumerate(read):
        if end is None:  # Whisper gives none where the audio is cut inside a word
            end = max(start, read[index + 1][1]) if index + 1 < len(read) else start
        if not word.strip():
            continue
        # Whisper starts each word with a space, and cuts 3.5 into " 3" and ".5".
        if not (separator and groups and groups[-1][0].word[0] == " " and word[0] in string.punctuation):
            groups.append([])
        groups[-1].append(TimedWord(word, start, end))
    return [TimedWord("".join(each.word for each in group).strip(), group[0].start, group[-1].end) for group in groups]


def _checked(item: Any, number: int) -> tuple[str, float, float | None]:
    try:
        word, start, end = _fields(item)
        if isinstance(word, str):
            return word, _seconds(start), None if end is None else _seconds(end)
    except (TypeError, ValueError):
        pass
    raise InputError(
        f"word {number} is {item!r}. Give (word, start, end), or a mapping or an object with word or text, "
        "and with start and end, start_time and end_time, or timestamp."
    )


def _fields(item: Any) -> Any:
    """Names go before positions, since a recognizer's named tuple may put the times first."""

    def named(*names: str) -> list[Any]:
        if isinstance(item, Mapping):
            return [item[name] for name in names if name in item]
        return [getattr(item, name) for name in names if hasattr(item, name)]

    words = named("word", "text")
    for times in named("start", "end"), named("start_time", "end_time"), *named("timestamp"):
        if words and len(times) == 2:
            return words[0], *times
    return item


def _seconds(time: object) -> float:
    if isinstance(time, timedelta):
        return time.total_seconds()
    if not isinstance(time, Real):
        raise TypeError
    return float(time)
