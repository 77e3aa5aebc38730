"""What a run did."""

from collections import Counter
from dataclasses import dataclass, field

FALLBACK = "fallback"  # counted beside the edits: a model's output was unusable, and the input stayed


@dataclass(frozen=True)
class Summary:
    """Counts for a batch, a file or a run. Summaries add up. `skipped` counts files that were finished already.

    `notes` counts what a run passed over, left or dropped, each kind under a short description.
    """

    rows: int = 0
    changed: int = 0
    rejected: int = 0
    edits: Counter[str] = field(default_factory=Counter)
    files: int = 0
    skipped: int = 0
    notes: Counter[str] = field(default_factory=Counter)

    def __add__(self, other: "Summary") -> "Summary":
        return Summary(**{name: value + getattr(other, name) for name, value in vars(self).items()})

    def __str__(self) -> str:
        parts = [_counted(self.rows, "row"), f"{self.changed:,} changed"]
        if self.rejected:
            parts.append(f"{self.rejected:,} rejected (see the .rejects.jsonl beside the output)")
        if self.edits[FALLBACK]:
            parts.append(f"{_counted(self.edits[FALLBACK], 'unusable output')} of the model left out")
        if self.files > 1 or self.skipped:
            parts.append(
                f"in {_counted(self.files, 'file')}" + (f", {self.skipped:,} finished before" if self.skipped else "")
            )
        by_class = sorted(self.edits.items(), key=lambda item: (-item[1], item[0]))
        edits = ", ".join(f"{kind} {count:,}" for kind, count in by_class if kind != FALLBACK)
        notes = "".join(f"\n{note}: {count:,}" for note, count in sorted(self.notes.items()) if count)
        return ", ".join(parts) + (f"\nedits: {edits}" if edits else "") + notes


def _counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"
