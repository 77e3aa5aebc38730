"""Carries the times of words across edits."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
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


def retimed(
    analyze: Callable[[str], Analysis], words: Iterable[Sequence[Any] | Mapping[str, Any]], separator: str
) -> list[TimedWord]:
    """Words under one edit share their time. Where it writes several words, they divide it by their lengths."""
    spoken = [each for number, item in enumerate(words, 1) if (each := _checked(item, number)).word]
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


def _checked(item: Any, number: int) -> TimedWord:
    try:
        word, start, end = (item[field] for field in TimedWord._fields) if isinstance(item, Mapping) else item
    except (KeyError, TypeError, ValueError):
        word = start = end = None
    if not (isinstance(word, str) and isinstance(start, Real) and isinstance(end, Real)):
        raise InputError(f"word {number} is {item!r}. Give (word, start, end), or a mapping with those keys.")
    return TimedWord(word.strip(), float(start), float(end))
