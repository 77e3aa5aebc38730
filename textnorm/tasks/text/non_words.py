"""Finds text that holds letters and is no word, so that no change of spelling may touch it.

grammars/non_words.py describes the same kinds for compiled rules.
"""

import regex

from textnorm.core.edits import cover

_EXTENSIONS = (
    "bat cfg cpp css csv docx? exe gif html? ini jpe?g js json log md mp[34] pdf php png py sh svg toml tsv txt"
)
_EXTENSIONS += " wav xlsx? xml ya?ml zip"
_KINDS = [
    r"(?<!\S)[^\s\\]*+\\\S*+",  # an escape, a TeX command or a Windows path
    r"(?<![\w+])[a-z]++://\S++",
    r"(?<![\w/.~])(?:(?:~|\.\.?)/|/[\w.-]++/)[\w./-]++",
    rf"(?<![\w./-])[\w./-]{{1,200}}\.(?:{'|'.join(_EXTENSIONS.split())})\b",
    r"(?<![0-9])%(?:\(\w++\))?[-+#$.0-9]{0,8}+[a-zA-Z]\w*+",
    r"\{\{ ?[\w.]++ ?\}\}|\{[\w.:!]++\}|\$[a-zA-Z_]\w*+",
    r"&#?[a-zA-Z0-9]++;",
    r"""</?[a-zA-Z][-:a-zA-Z0-9]*+(?: [-:\w]++=(?:"[^"<>\n]*+"|'[^'<>\n]*+'|\w++))*+ ?/?>""",
    r"(?<![\w`])`[^`\n]++`",
    r"(?<!\S)--[a-z][-a-z]*+",
    r"(?<!\S):[a-z_]++:",
]
_NON_WORD = regex.compile("|".join(_KINDS))
_SIGN = regex.compile(r"[\\/%{$&<`]|\.[a-z]|(?<!\S)[-:]\S")


def non_words(text: str) -> bytearray:
    """Returns for each character whether it is part of an escape, a path, a placeholder, markup or code."""
    return cover(len(text), (each.span() for each in _NON_WORD.finditer(text)) if _SIGN.search(text) else ())
