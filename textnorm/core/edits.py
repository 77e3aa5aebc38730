"""Edits, and the alignment between a text and its normalized form. Offsets count characters."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field, replace
from operator import attrgetter
from typing import Any, NamedTuple


class Edit(NamedTuple):
    """`source[start:end]`, which is `original`, became `text[output_start:output_end]`, or `replacement`."""

    start: int
    end: int
    output_start: int
    output_end: int
    original: str
    replacement: str
    kind: str
    rule: str


class Reading(NamedTuple):
    """One way to write a span. The chosen one costs 0, and the less likely cost more."""

    replacement: str
    cost: int
    kind: str
    rule: str


class Candidates(NamedTuple):
    """The readings of `source[start:end]`, which is `original`, the cheapest first."""

    start: int
    end: int
    original: str
    readings: tuple[Reading, ...]

    @classmethod
    def of(cls, edit: Edit, others: Iterable[Reading] = ()) -> "Candidates":
        """An edit's own reading, then each of the others that differs, at its lowest cost."""
        distinct = {edit.replacement: Reading(edit.replacement, 0, edit.kind, edit.rule)}
        for reading in sorted(others, key=attrgetter("cost")):
            distinct.setdefault(reading.replacement, reading)
        return cls(edit.start, edit.end, edit.original, tuple(distinct.values()))


class _Side(NamedTuple):
    """Where an edit starts and ends in one of the two texts."""

    start: "attrgetter[int]"
    end: "attrgetter[int]"


_SOURCE = _Side(attrgetter("start"), attrgetter("end"))
_OUTPUT = _Side(attrgetter("output_start"), attrgetter("output_end"))


@dataclass(frozen=True, slots=True)
class Analysis:
    """A source, its normalized `text`, and the edits between them, in order and never overlapping.

    A stage that guesses also gives `confidences`: for each edit, the chance that it is right, or None.
    """

    source: str
    text: str
    edits: tuple[Edit, ...] = ()
    confidences: tuple[float | None, ...] = field(default=(), compare=False, repr=False)

    @classmethod
    def from_replacements(cls, source: str, replacements: Iterable[tuple[int, int, str, str, str]]) -> "Analysis":
        """Applies `(start, end, replacement, kind, rule)` items, given in order, to `source`."""
        pieces: list[str] = []
        edits: list[Edit] = []
        copied = shift = 0
        for start, end, replacement, kind, rule in replacements:
            if not copied <= start <= end <= len(source):
                raise ValueError(f"the span {start}:{end} overlaps the one before it or leaves the text")
            pieces += source[copied:start], replacement
            at = start + shift
            edits.append(Edit(start, end, at, at + len(replacement), source[start:end], replacement, kind, rule))
            copied, shift = end, shift + len(replacement) - (end - start)
        return cls(source, "".join(pieces) + source[copied:], tuple(edits))

    def to_source(self, start: int, end: int) -> tuple[int, int]:
        """The span of `source` that gave `text[start:end]`. A span that cuts an edit grows to hold it."""
        return self._map(start, end, len(self.text), _OUTPUT, _SOURCE)

    def to_output(self, start: int, end: int) -> tuple[int, int]:
        """The span of `text` that `source[start:end]` became. A span that cuts an edit grows to hold it."""
        return self._map(start, end, len(self.source), _SOURCE, _OUTPUT)

    def then(self, later: "Analysis") -> "Analysis":
        """This analysis followed by one of its `text`. Edits that overlap merge, their names joined by +."""
        if later.source != self.text:
            raise ValueError("the later analysis must start from this one's text")
        # A later edit may undo an earlier one.
        changes = (each for each in _merged_replacements(self, later) if each[2] != self.source[each[0] : each[1]])
        merged = Analysis.from_replacements(self.source, changes)
        if not self.confidences and not later.confidences:
            return merged
        moved = ((*self.to_source(start, end), chance) for start, end, chance in doubts(later))
        return with_doubts(merged, [*doubts(self), *moved])

    def to_dict(self) -> dict[str, Any]:
        """Plain values, ready for JSON."""
        edits = [edit._asdict() for edit in self.edits]
        for edit, chance in zip(edits, self.confidences, strict=False):
            edit |= {} if chance is None else {"confidence": round(chance, 3)}
        return {"source": self.source, "text": self.text, "edits": edits}

    def _map(self, start: int, end: int, length: int, given: _Side, wanted: _Side) -> tuple[int, int]:
        if not 0 <= start <= end <= length:
            raise ValueError(f"the span {start}:{end} is not within a text of {length} characters")

        def copied(position: int, edits_before: int) -> int:
            if not edits_before:
                return position
            previous = self.edits[edits_before - 1]
            return wanted.end(previous) + position - given.end(previous)

        first = bisect_right(self.edits, start, key=given.end)
        if first < len(self.edits) and given.start(self.edits[first]) < start:
            mapped_start = wanted.start(self.edits[first])
        else:
            mapped_start = copied(start, first)
        count = bisect_left(self.edits, end, key=given.start)
        if count and given.end(self.edits[count - 1]) > end:
            mapped_end = wanted.end(self.edits[count - 1])
        else:
            mapped_end = copied(end, count)
        return mapped_start, max(mapped_start, mapped_end)


def doubts(analysis: Analysis) -> list[tuple[int, int, float]]:
    """Returns the span and the confidence of each edit that has one."""
    pairs = zip(analysis.edits, analysis.confidences, strict=False)
    return [(edit.start, edit.end, chance) for edit, chance in pairs if chance is not None]


def with_doubts(analysis: Analysis, spans: Iterable[tuple[int, int, float]]) -> Analysis:
    """Gives each edit the lowest confidence of the spans of the source that overlap it."""
    lowest: dict[int, float] = {}
    for start, end, chance in spans:
        first = bisect_right(analysis.edits, start, key=_SOURCE.end)
        for index in range(first, bisect_left(analysis.edits, end, key=_SOURCE.start)):
            lowest[index] = min(chance, lowest.get(index, 1))
    return replace(analysis, confidences=tuple(map(lowest.get, range(len(analysis.edits))))) if lowest else analysis


def cover(size: int, spans: Iterable[tuple[int, int]]) -> bytearray:
    """Returns for each of `size` positions whether it lies in one of the spans."""
    marks = bytearray(size)
    for start, end in spans:
        marks[start:end] = b"\1" * (end - start)
    return marks


def _merged_replacements(earlier: Analysis, later: Analysis) -> Iterator[tuple[int, int, str, str, str]]:
    """Walks the text that the two share, joining edits whose spans overlap there."""
    spans = sorted(
        [(edit.output_start, edit.output_end, False, edit) for edit in earlier.edits]
        + [(edit.start, edit.end, True, edit) for edit in later.edits]
    )
    to_source = to_output = index = 0
    while index < len(spans):
        start, end = spans[index][:2]
        source_start, output_start = start + to_source, start + to_output
        group: list[tuple[bool, Edit]] = []
        while index < len(spans) and (not group or spans[index][0] < end):
            _, span_end, is_later, edit = spans[index]
            growth = len(edit.replacement) - len(edit.original)
            if is_later:
                to_output += growth
            else:
                to_source -= growth
            group.append((is_later, edit))
            end, index = max(end, span_end), index + 1
        edits = [edit for _, edit in sorted(group)]
        yield (
            source_start,
            end + to_source,
            later.text[output_start : end + to_output],
            "+".join(dict.fromkeys(edit.kind for edit in edits)),
            "+".join(dict.fromkeys(edit.rule for edit in edits)),
        )
