"""Removes emoji, but keeps the digits and signs that some of them stand for."""

from collections.abc import Iterator

import regex

from textnorm.core.words import LETTER
from textnorm.tasks.text.step import Replacement, TextRewriter, neighbours

_SIGNS = {"➕": "+", "➖": "−", "➗": "÷", "✖": "×", "🟰": "=", "💲": "$", "🔟": "10"}
_PARTS = r"[\ufe0f\p{Emoji_Modifier}\U000e0020-\U000e007f]"
# A symbol such as ↔ or ♀ is text unless a selector or a skin tone follows. Hearts and faces are often typed with none.
_PICTURE = rf"""
    (?![{"".join(_SIGNS)}©®™‼⁉])
    (?: [\p{{Emoji_Presentation}}❤☺☹](?!\ufe0e) | \p{{Extended_Pictographic}}(?={_PARTS}|\u200d\p{{ExtPict}}) )
    {_PARTS}*+ (?: \u200d \p{{ExtPict}} {_PARTS}*+ )*+
"""
_EMOJI = regex.compile(
    rf"""
    (?P<pictures> (?:{_PICTURE})++ )
    | (?P<sign> [0-9\#*](?=\ufe0f?\u20e3) | [©®™‼⁉](?=\ufe0f) | [{"".join(_SIGNS)}] ) \ufe0f? \u20e3?
    """,
    regex.V1 | regex.VERBOSE,
)
_JOINED = regex.compile(rf"[{LETTER}\p{{N}}.,!?:;][{LETTER}\p{{N}}]", regex.V1)


class Emoji(TextRewriter):
    kind = "emoji"

    def _replacements(self, text: str) -> Iterator[Replacement]:
        previous_end, previous = -1, ""
        for found in () if text.isascii() else _EMOJI.finditer(text):
            start, end = found.span()
            before, after = neighbours(text, start, end)
            before = previous[-1:] if start == previous_end else before
            after = _SIGNS.get(after, after)[:1]
            if found["pictures"]:
                new, rule = " " if _JOINED.fullmatch(before + after) else "", "picture"
            else:
                new, rule = _SIGNS.get(found["sign"], found["sign"]), "sign"
                # Keycaps in a row spell one number, but a keycap beside a plain digit does not.
                if new.isdigit():
                    is_apart = text[end + 1 : end + 3].lstrip("\ufe0f")[:1] != "\u20e3" or new == "10"
                    new = " " * (before.isdigit() and (start != previous_end or new == "10")) + new
                    new += " " * (after.isdigit() and is_apart)
            previous_end, previous = end, new
            yield start, end, new, rule
