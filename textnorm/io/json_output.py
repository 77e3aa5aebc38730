"""Results as lines of JSON."""

import json

# Legal inside a JSON string, but taken for line breaks by some readers of JSON Lines.
_LINE_SEPARATORS = {code: f"\\u{code:04x}" for code in (0x85, 0x2028, 0x2029)}


def json_text(value: object) -> str:
    line = json.dumps(value, ensure_ascii=False)
    return line if line.isprintable() else line.translate(_LINE_SEPARATORS)
