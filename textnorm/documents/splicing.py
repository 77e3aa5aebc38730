"""Carries the edits of a passage back to the source, around the markup that stands inside them."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterator, Sequence
from itertools import accumulate
from typing import TypeAlias

from rapidfuzz.distance import Indel

from textnorm.core.edits import Edit, cover
from textnorm.documents.passages import Origin, Passage, Run, part_of
from textnorm.documents.reader import Reader

Replacement: TypeAlias = tuple[int, int, str, str, str]
_NO_BREAK_SPACES = ("\u00a0", "\u202f", "\u2009")


class Pieces:
    """The runs of a passage, by their place in its text."""

    def __init__(self, reader: Reader, passage: Passage) -> None:
        self.all = passage.pieces(reader.located(passage))
        self._runs = [run for run in self.all if run.text]
        self._starts = list(accumulate((len(run.text) for run in self._runs), initial=0))

    def between(self, start: int, end: int) -> list[Run]:
        start, end = max(start, 0), min(end, self._starts[-1])
        first, last = bisect_right(self._starts, start) - 1, bisect_left(self._starts, end)
        pairs = zip(self._runs[first:last], self._starts[first:last], strict=True) if start < end else ()
        return [part_of(run, max(start - at, 0), min(end - at, len(run.text))) for run, at in pairs]

    def inside_one(self, start: int, end: int) -> Run | None:
        """Returns a span as one run, if it is plain text with no markup inside."""
        index = bisect_right(self._starts, start) - 1
        if start < end and end <= self._starts[index + 1] and (run := self._runs[index]).origin is Origin.PLAIN:
            at = start - self._starts[index]
            if run.end - run.start == len(run.text):
                return Run(run.start + at, run.text[at : at + end - start], run.start + at + end - start, Origin.PLAIN)
        return None

    def editable(self, at: int) -> Run | None:
        """Returns the character at an offset, unless it must stay."""
        return next((run for run in self.between(at, at + 1) if run.origin not in (Origin.FIXED, Origin.LAYOUT)), None)


def spliced(reader: Reader, passage: Passage, edits: Sequence[Edit]) -> Iterator[Replacement]:
    """An edit that cannot be written without changing the markup is left out."""
    pieces, text, taken = Pieces(reader, passage), passage.text, 0
    protected = cover(len(text), reader.protected(text))
    for edit, following in zip(edits, [*(each.start for each in edits[1:]), len(text)], strict=True):
        start, end, new = edit.start, edit.end, edit.replacement
        if protected.find(1, start, end) >= 0:
            continue
        if new[:1] != " " != new[-1:] and (place := pieces.inside_one(start, end)):
            if (written := reader.written(new, place, pieces.all)) is not None:
                taken = end
                yield place.start, place.end, written, edit.kind, edit.rule
            continue
        # A line break needs a space to stand for, so one is borrowed from beside the edit.
        if sum(run.origin is Origin.LAYOUT for run in pieces.between(start, end)) > new.count(" "):
            if end < following and text[end] == " " and pieces.editable(end):
                end, new = end + 1, f"{new} "
            elif start > taken and text[start - 1] == " " != text[start - 2] and pieces.editable(start - 1):
                start, new = start - 1, f" {new}"
        changes = [(run, reader.written(part, run, pieces.all)) for run, part in _placed(pieces, start, end, new)]
        if all(part is not None for _, part in changes):
            taken = end
            for run, part in changes:
                if part is not None and part != reader.source[run.start : run.end]:
                    yield run.start, run.end, part, edit.kind, edit.rule


def _placed(pieces: Pieces, start: int, end: int, new: str) -> list[tuple[Run, str]]:
    """Returns each stretch of the source that an edit covers, with its share of the new text."""
    covered = pieces.between(start, end)
    if not covered:
        left, right = pieces.editable(start - 1), pieces.editable(start)
        return [(_empty(left, left.end), new)] if left else [(_empty(right, right.start), new)] if right else []
    is_entity = len(covered) == 1 and covered[0].origin is Origin.CODED and not covered[0].text.isalnum()
    if is_entity or any(run.origin is Origin.FIXED for run in covered):
        return []
    stretches = _stretches(covered, keeps_spaces=sum(map(_is_gap, covered)) <= new.count(" "))
    shares = _shares(stretches, new)
    placed = [pair for pair in zip(stretches, shares or (), strict=False) if pair[0].origin is not Origin.LAYOUT]
    if not placed:
        return []
    # A space that keeps two words apart goes outside the markup between them: A**4** must not become A** four**.
    (run, share), left, right = placed[0], pieces.editable(start - 1), pieces.editable(end)
    if share.startswith(" ") and not covered[0].text.startswith(" ") and left and left.end < run.start:
        placed[:1] = [(_empty(left, left.end), " "), (run, share[1:])]
    run, share = placed[-1]
    if share.endswith(" ") and not covered[-1].text.endswith(" ") and right and right.start > run.end:
        placed[-1:] = [(run, share[:-1]), (_empty(right, right.start), " ")]
    return [(run, share) for run, share in placed if share != run.text]


def _empty(beside: Run, at: int) -> Run:
    return Run(at, "", at, beside.origin)


def _is_gap(run: Run) -> bool:
    return run.origin is Origin.LAYOUT or (run.origin is Origin.CODED and run.text in _NO_BREAK_SPACES)


def _stretches(runs: Sequence[Run], keeps_spaces: bool) -> list[Run]:
    """Joins the runs that have no markup between them."""
    joined: list[Run] = []
    for run in runs:
        if run.origin is Origin.LAYOUT or (keeps_spaces and _is_gap(run)):
            joined.append(run._replace(text=" ", origin=Origin.LAYOUT))
        elif joined and joined[-1].end == run.start and joined[-1].origin is not Origin.LAYOUT:
            joined[-1] = joined[-1]._replace(text=joined[-1].text + run.text, end=run.end)
        else:
            joined.append(run)
    return joined


def _shares(stretches: Sequence[Run], new: str) -> list[str] | None:
    """Divides the new text. Each line break gets one space, and if there are too few, the result is None."""
    shares = []
    for index, stretch in enumerate(stretches):
        later = stretches[index + 1 :]
        if stretch.origin is Origin.LAYOUT:
            if not new.startswith(" "):
                return None
            cut = 1
        else:
            breaks = sum(each.origin is Origin.LAYOUT for each in later)
            cut = _cut(stretch.text, "".join(each.text for each in later), new, breaks) if later else len(new)
        shares.append(new[:cut])
        new = new[cut:]
    return None if new else shares


def _cut(head: str, tail: str, new: str, breaks: int) -> int:
    """Returns where in the new text the markup between `head` and `tail` goes."""
    spaces = [index for index, each in enumerate(new) if each == " "]
    at_space = head[-1].isspace() or tail[0].isspace()
    if not at_space and Indel.normalized_similarity(head + tail, new) >= 0.5:
        step = next(each for each in Indel.opcodes(head + tail, new) if each.src_end >= len(head))
        return step.dest_end - (step.src_end - len(head) if step.tag == "equal" else 0)
    if spaces and (at_space or breaks):
        # The last words are mostly a unit or a noun, which take one word each.
        at = spaces[-min(max(len(tail.split()) - (not at_space), breaks, 1), len(spaces))]
        return at + head[-1].isspace()
    weights = [(any(map(str.isdigit, each)), any(map(str.isalpha, each))) for each in (head, tail)]
    return len(new) if weights[0] >= weights[1] else 0
