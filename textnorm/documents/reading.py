"""Normalizes passages, each by the stage for its language, and as its hints say."""

from collections import defaultdict
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from functools import partial
from typing import Any

from textnorm import catalog
from textnorm.core.edits import Analysis, cover
from textnorm.core.errors import SettingError
from textnorm.core.stage import TextStage
from textnorm.documents import stripping
from textnorm.documents.passages import Passage
from textnorm.documents.reader import Reader
from textnorm.documents.splicing import Replacement

Load = Callable[..., TextStage]
_Spans = list[tuple[int, int]]


class PassageNormalizer:
    """`load` builds a stage like `stage` for another language."""

    def __init__(self, stage: TextStage, load: Load, drops_signs: bool) -> None:
        self.stage, self._load, self._drops_signs, self._settings = stage, load, drops_signs, stage.settings
        self._others: dict[tuple[str, bool], TextStage | None] = {}

    def __call__(self, reader: Reader, passages: Sequence[Passage]) -> list[Analysis]:
        if not reader.preferences.strip and not any(each.lang or each.hints for each in passages):
            return self.stage.analyze_batch([each.text for each in passages])
        prepared = [self.prepared(reader, each) for each in passages]
        results, by_stage = [analysis for analysis, _ in prepared], defaultdict(list)
        for index, passage in enumerate(passages):
            by_stage[self._stage_for(passage.lang)].append(index)
        for stage, indices in by_stage.items():
            found = stage.analyze_batch([results[each].text for each in indices]) if stage else ()
            for index, later in zip(indices, found, strict=False):
                results[index] = _then(results[index], _outside(later, prepared[index][1]))
        if self._drops_signs and reader.preferences.strip:
            return [
                _then(each, Analysis.from_replacements(each.text, stripping.after_reading(each.text)))
                for each in results
            ]
        return results

    def prepared(self, reader: Reader, passage: Passage) -> tuple[Analysis, _Spans]:
        """Returns the text for the stage, and the spans of it that are settled already."""
        text, preferences = passage.text, reader.preferences
        hinted = self._hinted(reader, passage) if passage.hints else []
        analysis = Analysis.from_replacements(text, (each for each in hinted if each[2] != text[each[0] : each[1]]))
        if preferences.strip:
            drops = {"drops_emoji": "emoji" not in preferences.keep, "drops_signs": self._drops_signs}
            analysis = _then(
                analysis, Analysis.from_replacements(analysis.text, stripping.before_reading(analysis.text, **drops))
            )
        return analysis, [analysis.to_output(*each[:2]) for each in hinted]

    def _hinted(self, reader: Reader, passage: Passage) -> list[Replacement]:
        from textnorm.documents.say_as import said_as
        from textnorm.documents.ssml import hinted_spans

        runs, stage, found = reader.located(passage), self._stage_for(passage.lang), []
        is_spoken = self._settings.get("task") == catalog.DEFAULT_TASK
        speller = partial(self._stage_for, passage.lang, spells=True)
        for start, end, hint in hinted_spans(passage, runs, passage.pieces(runs)):
            if hint.kind == "phoneme" or not is_spoken or stage is None:
                found.append((start, end, passage.text[start:end], "say-as", hint.kind))
            elif (words := said_as(stage, speller, passage.text, (start, end), hint.kind, hint.format)) is not None:
                found.append((start, end, words, "say-as", hint.kind))
        return found

    def _stage_for(self, lang: str | None, spells: bool = False) -> Any:
        """Returns None for a language that has no grammar for the task."""
        own = self._settings.get("lang")
        if own is None or (not spells and (lang is None or lang.lower() in catalog.fallbacks(own))):
            return self.stage
        key = lang or own, spells
        if key not in self._others:
            self._others[key] = self._other(self._settings | {"lang": key[0]}, {"initials": "spell"} if spells else {})
        return self._others[key]

    def _other(self, settings: Mapping[str, Any], options: Mapping[str, str]) -> TextStage | None:
        # Another language may lack a class or an option.
        for names in settings.keys(), ("lang", "task", "lexicon"):
            chosen = {name: settings[name] for name in names if name in settings}
            with suppress(SettingError):
                return self._load(**chosen | {"options": {**chosen.get("options", {}), **options}})
        return None


def _then(earlier: Analysis, later: Analysis) -> Analysis:
    return later if not earlier.edits else earlier.then(later) if later.edits else earlier


def _outside(analysis: Analysis, spans: _Spans) -> Analysis:
    if not spans:
        return analysis
    settled = cover(len(analysis.source), spans)
    edits = (edit for edit in analysis.edits if not any(settled[edit.start : edit.end]))
    return Analysis.from_replacements(
        analysis.source, ((*each[:2], each.replacement, each.kind, each.rule) for each in edits)
    )
