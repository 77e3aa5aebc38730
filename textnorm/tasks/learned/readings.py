"""Lets a model choose among a grammar's readings. It can pick a wrong one, but never other digits."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from math import exp, inf
from typing import Any

from textnorm.core.edits import Analysis, Candidates, Reading
from textnorm.core.stage import ConfiguredStage, TextStage, checked_text

_UNSUPPORTED = 100_000  # the cost of a reading whose context does not hold
_DOUBT, _DOUBT_OF_UNSUPPORTED = 8.0, 1.0  # in log probability
_PIECE_BONUS = 2.0  # without it, the shortest reading would nearly always win
_MOST_READINGS, _REACH = 4, 240


def plain_reading(reading: str) -> str:
    return " ".join("".join(each if each.isalpha() else " " for each in reading.lower().replace("'", "")).split())


def best_reading(
    readings: Sequence[Reading], costs: Sequence[float], doubt: float, of_unsupported: float
) -> tuple[Reading, float]:
    """Returns the reading and its probability. Any but the grammar's first must gain `doubt`."""
    totals = [
        cost + doubt * (rank > 0) + of_unsupported * (reading.cost >= _UNSUPPORTED)
        for rank, (reading, cost) in enumerate(zip(readings, costs, strict=True))
    ]
    lowest = min(totals)
    return readings[totals.index(lowest)], 1 / sum(exp(lowest - each) for each in totals if each < inf)


class ChosenReadings(ConfiguredStage):
    """`settings` name a masked language model as the option `chooser`. `load` builds a stage from settings."""

    def __init__(self, settings: Mapping[str, Any], load: Callable[[Mapping[str, Any]], TextStage]) -> None:
        from textnorm.tasks.learned.masked import masked_model

        super().__init__(settings)
        options = dict(settings["options"])
        name, device = options.pop("chooser"), options.pop("device", "auto")
        self._grammar, self._load = load({**settings, "options": options}), load
        self._model = masked_model(name, device)
        self.legacy_encoding, self.number_words = self._grammar.legacy_encoding, self._grammar.number_words
        self.gpus = float(self._model.device.type == "cuda")

    def __reduce__(self) -> tuple[type["ChosenReadings"], tuple[Any, ...]]:
        return ChosenReadings, (self._settings, self._load)

    def fingerprint(self) -> str:
        return super().fingerprint() + self._grammar.fingerprint()

    def is_full_stop(self, text: str, dot: int) -> bool:
        return self._grammar.is_full_stop(text, dot)

    def analyze(self, text: str) -> Analysis:
        return self.analyze_batch([text])[0]

    def analyze_batch(self, texts: Sequence[str]) -> list[Analysis]:
        from textnorm.tasks.learned.masked import Gap

        firsts = self._grammar.analyze_batch(list(map(checked_text, texts)))
        rivals = [list(map(_rivals, self._grammar.candidates(text))) for text in texts]
        gaps = [
            Gap(
                first.text[max(edit.output_start - _REACH, 0) : edit.output_start].rpartition("\n")[2],
                [each.replacement for each in own],
                first.text[edit.output_end : edit.output_end + _REACH].partition("\n")[0],
            )
            for first, spans in zip(firsts, rivals, strict=True)
            for edit, own in zip(first.edits, spans, strict=True)
            if len(own) > 1
        ]
        costs, analyses = iter(self._model.costs(gaps)), []
        for first, spans in zip(firsts, rivals, strict=True):
            chosen = [
                best_reading(
                    own, [cost - _PIECE_BONUS * size for cost, size in next(costs)], _DOUBT, _DOUBT_OF_UNSUPPORTED
                )
                if len(own) > 1
                else (own[0], None)
                for own in spans
            ]
            changes = (
                (edit.start, edit.end, best.replacement, best.kind, best.rule)
                for edit, (best, _) in zip(first.edits, chosen, strict=True)
            )
            analysis = Analysis.from_replacements(first.source, changes)
            analyses.append(replace(analysis, confidences=tuple(chance for _, chance in chosen)))
        return analyses


def _rivals(span: Candidates) -> list[Reading]:
    """A number is read only in ways that its context allows, and no reading may drop the span."""
    has_digit = any(map(str.isdigit, span.original))
    distinct: dict[str, Reading] = {}
    for each in span.readings:
        if not distinct or (plain_reading(each.replacement) and not (has_digit and each.cost >= _UNSUPPORTED)):
            distinct.setdefault(plain_reading(each.replacement), each)
    return list(distinct.values())[:_MOST_READINGS]
