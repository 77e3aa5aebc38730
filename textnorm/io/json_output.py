"""Results as lines of JSON."""

import json
from collections.abc import Sequence

from textnorm.core.edits import Analysis, Candidates

# Legal inside a JSON string, but taken for line breaks by some readers of JSON Lines.
_LINE_SEPARATORS = {code: f"\\u{code:04x}" for code in (0x85, 0x2028, 0x2029)}


def json_line(analysis: Analysis, candidates: Sequence[Candidates] | None = None) -> str:
    record = analysis.to_dict()
    for edit, span in zip(record["edits"], candidates or (), strict=False):
        edit["readings"] = [reading._asdict() for reading in span.readings]
    return json_text(record) + "\n"


def json_text(value: object) -> str:
    line = json.dumps(value, ensure_ascii=False)
    return line if line.isprintable() else line.translate(_LINE_SEPARATORS)
