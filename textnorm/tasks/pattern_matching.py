"""Chooses among the matches of a lexicon's entries in a text."""

from collections.abc import Iterable, Iterator, Sequence
from time import thread_time
from typing import NamedTuple

from textnorm.core.stage import LINE
from textnorm.io.lexicon import PatternEntry
from textnorm.tasks.loading import load_grammar
from textnorm.tasks.pattern_entry import JOINING, Pattern

# The time that the patterns may take on one line
_SECONDS, _SECONDS_A_CHARACTER = 2.0, 1e-5


class Found(NamedTuple):
    """A pattern's match. With no `replacement`, it is kept."""

    start: int
    end: int
    replacement: str | None


class Matcher:
    """The first match wins, then the longest, then a plain entry, then the pattern that is listed first."""

    def __init__(self, patterns: Sequence[PatternEntry], plain: Iterable[str]) -> None:
        self._patterns = list(map(Pattern, patterns))
        self.keeps = any(each.keeps for each in self._patterns)
        # With no rules in force, each edit of this stage is a plain entry.
        marked = {written: f"{written}!" for written in plain}
        self._plain = load_grammar({"task": "clean", "classes": [], "lexicon": marked}) if marked else None

    def __call__(self, text: str) -> list[Found]:
        return [
            Found(line.start() + start, line.start() + end, new)
            for line in LINE.finditer(text)
            for start, end, new in self._in_line(line[0])
        ]

    def _plain_entries(self, line: str) -> list[tuple[int, int]]:
        spans = [(edit.start, edit.end) for edit in self._plain.analyze(line).edits] if self._plain else []
        return [span for span in spans if not any(_joins(line[at - 1 : at], line[at : at + 1]) for at in span)]

    def _in_line(self, line: str) -> Iterator[Found]:
        allowed = _SECONDS + _SECONDS_A_CHARACTER * len(line)
        waiting = {each: match for each in self._patterns if (match := each.search(line, 0, allowed))}
        if not waiting:
            return
        entries = self._plain_entries(line)[::-1]
        left, done, edited = dict.fromkeys(waiting, allowed), 0, -1
        while waiting:
            pattern, match = min(waiting.items(), key=lambda item: (item[1].start(), -item[1].end()))
            start, end = match.span()
            while entries and entries[-1][0] < done:
                entries.pop()
            if entries and (entries[-1][0], -entries[-1][1]) <= (start, -end):
                done = entries.pop()[1]
            elif start == end:  # a lookaround alone
                done = start + 1
            elif pattern.keeps:
                done = end
                yield Found(start, end, None)
            else:
                new = pattern.expand(match)
                yield Found(start, end, _spaced(line, start, end, new, edited == start) if new != match[0] else new)
                done = edited = end
            for each in [each for each, match in waiting.items() if match.start() < done]:
                started = thread_time()
                if done < len(line) and (later := each.search(line, done, left[each])):
                    waiting[each] = later
                else:
                    del waiting[each]
                left[each] -= thread_time() - started


def _joins(left: str, right: str) -> bool:
    return bool(JOINING.match(left) and JOINING.match(right))


def _spaced(line: str, start: int, end: int, new: str, follows_edit: bool) -> str:
    """Adds a space where the replacement would run into a word, or two numbers into one."""
    before, after = line[start - 1 : start], line[end : end + 1]
    if not new:
        return " " * _joins(before, after)
    return " " * _joins("a" if follows_edit else before, new[0]) + new + " " * _joins(new[-1], after)
