"""Word edges, from Unicode properties. Grammars, text steps and models all take them from here.

Each constant is a character class for the `regex` module in its V1 mode.
"""

import regex

WORD_CHARACTER = r"[\p{L}\p{M}\p{N}]"
# These scripts put no space between words, so a word may start or end beside any of their characters.
UNSPACED = r"[\p{Line_Break=Complex_Context}\p{Han}\p{Hiragana}\p{Katakana}\p{Word_Break=Katakana}]"
# A raised letter is typed as a sign (25º), and a variation selector or a keycap belongs to an emoji.
_SIGN = r"[\p{Decomposition_Type=Super}\p{Variation_Selector}\p{Enclosing_Mark}]"
LETTER = rf"[[\p{{L}}\p{{M}}]--{UNSPACED}--{_SIGN}]"

_JOINING = regex.compile(rf"{LETTER}|\p{{Nd}}", regex.V1)


def is_whole_word(text: str, start: int, end: int) -> bool:
    """Returns whether no letter or digit touches the span on either side."""
    return not _JOINING.search(text[start - 1 : start] + text[end : end + 1])
