"""A stage behind a lexicon's patterns."""

from collections import Counter
from collections.abc import Callable, Iterable, Mapping, Sequence
from itertools import compress, product
from typing import Any

from textnorm.core.edits import Analysis, Candidates, Edit, cover, doubts, with_doubts
from textnorm.core.stage import ConfiguredStage, TextStage, TextStream, checked_batch, checked_text
from textnorm.io.lexicon import PATTERN, PatternEntry
from textnorm.tasks.pattern_entry import JOINING
from textnorm.tasks.pattern_matching import Found, Matcher

_KIND = "lexicon"
# A mask stands in for a kept match, as a plain entry. Each of its ends is a letter if the match's end is one.
_SIGN, _LETTER = "\U0010fffd", "\U0001e800"
_MASKS = dict.fromkeys(map("".join, product(_SIGN + _LETTER, repeat=2)), "")
_Span = tuple[int, int]


def with_patterns(
    build: Callable[[dict[str, str]], TextStage], entries: dict[str, str], patterns: Sequence[PatternEntry]
) -> TextStage:
    """`build` makes the stage for some plain entries."""
    matcher = Matcher(patterns, entries)
    stage = build(entries | _MASKS if matcher.keeps else entries)
    rows = [*map(list, entries.items()), *([each.pattern, each.replacement, PATTERN] for each in patterns)]
    return PatternStage(matcher, stage, stage.settings | {"lexicon": rows})


class PatternStage(ConfiguredStage):
    """Replaces the patterns' matches, and then runs `stage` on the result, but for the matches that are kept."""

    def __init__(self, matcher: Matcher, stage: TextStage, settings: Mapping[str, Any], ordered: bool = False) -> None:
        super().__init__(settings)
        self._matcher, self._stage, self._ordered = matcher, stage, ordered
        self.legacy_encoding, self.number_words = stage.legacy_encoding, stage.number_words

    @property
    def gpus(self) -> float:  # type: ignore[override]
        return self._stage.gpus

    def fingerprint(self) -> str:
        return super().fingerprint() + self._stage.fingerprint()

    def stream(self) -> TextStream:
        inner = self._stage.stream()
        stage = PatternStage(self._matcher, inner.stage, self._settings, inner.ordered)
        return TextStream(stage, ordered=inner.ordered)

    def is_full_stop(self, text: str, dot: int) -> bool:
        return self._stage.is_full_stop(text, dot)

    def analyze(self, text: str) -> Analysis:
        return self.analyze_batch([text])[0]

    def analyze_batch(self, texts: Sequence[str]) -> list[Analysis]:
        return self._analyses(texts, [self._matcher(checked_text(text)) for text in texts])

    def batch(self, texts: Iterable[str], *, threads: int = 1) -> list[str]:
        listed = checked_batch(texts, threads)
        found = [self._matcher(checked_text(text)) for text in listed]
        if self._ordered:
            return [each.text for each in self._analyses(listed, found)]
        matched = iter(self._analyses(list(compress(listed, found)), list(filter(None, found))))
        others = iter(self._stage.batch(compress(listed, (not own for own in found)), threads=threads))
        return [next(matched).text if own else next(others) for own in found]

    def normalize_batch(self, texts: Sequence[str]) -> tuple[list[str], Counter[str]]:
        analyses = self.analyze_batch(texts)
        kinds = (kind for each in analyses for edit in each.edits for kind in edit.kind.split("+"))
        return [each.text for each in analyses], Counter(kinds)

    def candidates(self, text: str) -> list[Candidates]:
        """The inner stage's, wherever no pattern had a part in the edit."""
        first, _ = _replaced(text, self._matcher(checked_text(text)))
        inner = {
            (*first.to_source(span.start, span.end), span.readings[0].replacement): span.readings
            for span in self._stage.candidates(first.text)
        }
        edits = self.analyze(text).edits
        return [Candidates.of(edit, inner.get((edit.start, edit.end, edit.replacement), ())) for edit in edits]

    def _analyses(self, texts: Sequence[str], found: Sequence[list[Found]]) -> list[Analysis]:
        replaced = list(map(_replaced, texts, found))
        later = self._around([first.text for first, _ in replaced], [kept for _, kept in replaced])
        return [first.then(last) if first.edits else last for (first, _), last in zip(replaced, later, strict=True)]

    def _around(self, texts: list[str], kept: list[list[_Span]]) -> list[Analysis]:
        """A kept match is context for its neighbours, so it is masked only if the stage would change it."""
        # A stage that remembers must see each line once.
        masked = [spans if self._ordered else [] for spans in kept]
        results = self._masked(texts, masked)
        pending: Iterable[int] = range(len(texts))
        for masks_all in False, True:
            touched = {n: spans for n in pending if kept[n] and (spans := _touched(results[n], kept[n]))}
            pending = list(touched)
            again = self._masked([texts[n] for n in pending], [kept[n] if masks_all else touched[n] for n in pending])
            for n, result in zip(pending, again, strict=True):
                results[n] = result
        return results

    def _masked(self, texts: list[str], spans: list[list[_Span]]) -> list[Analysis]:
        masked = [
            Analysis.from_replacements(text, ((start, end, _mask(text[start:end]), "", "") for start, end in own))
            for text, own in zip(texts, spans, strict=True)
        ]
        results = self._stage.analyze_batch([each.text for each in masked])
        return [_unmasked(each, result) if each.edits else result for each, result in zip(masked, results, strict=True)]


def _replaced(text: str, found: list[Found]) -> tuple[Analysis, list[_Span]]:
    """Returns the patterns' edits, and where the kept matches lie after them."""
    changes = ((start, end, new, _KIND, PATTERN) for start, end, new in found if new not in (None, text[start:end]))
    analysis = Analysis.from_replacements(text, changes)
    return analysis, [analysis.to_output(start, end) for start, end, new in found if new is None]


def _mask(text: str) -> str:
    return "".join(_LETTER if JOINING.match(end) else _SIGN for end in (text[0], text[-1]))


def _touched(analysis: Analysis, spans: list[_Span]) -> list[_Span]:
    edited = cover(len(analysis.source), ((edit.start, edit.end) for edit in analysis.edits))
    return [(start, end) for start, end in spans if any(edited[start:end])]


def _unmasked(masked: Analysis, result: Analysis) -> Analysis:
    """Moves the edits of a masked text to the text itself. One that took in a mask is dropped."""
    hidden = cover(len(masked.text), ((edit.output_start, edit.output_end) for edit in masked.edits))

    def moved(edit: Edit) -> tuple[int, int, str, str, str]:
        return *masked.to_source(edit.start, edit.end), edit.replacement, edit.kind, edit.rule

    edits = (edit for edit in result.edits if not any(hidden[edit.start : edit.end]))
    spans = ((*masked.to_source(start, end), chance) for start, end, chance in doubts(result))
    return with_doubts(Analysis.from_replacements(masked.source, map(moved, edits)), spans)
