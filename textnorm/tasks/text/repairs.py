"""Repairs of text that was decoded wrongly, or typed in two alphabets."""

from collections.abc import Iterator, Mapping
from typing import Any

import regex
from rapidfuzz.distance import Levenshtein

from textnorm.core.errors import MissingExtraError
from textnorm.core.stage import LINE
from textnorm.tasks.text.step import Replacement, StepOptions, TextRewriter

# Letters that look the same in ordinary type. Each group is one Latin letter, then its Cyrillic and Greek twins.
_TWINS = """
    AАΑ BВΒ CС EЕΕ HНΗ IІΙ JЈ KКΚ MМΜ NΝ OОΟ PРΡ SЅ TТΤ XХΧ YУΥ ZΖ aа cс eе iі jј oоο pр sѕ xх yу hһ dԁ vν ËЁ ëё ÏЇ ïї
""".split()
_SCRIPTS = [regex.compile(rf"\p{{{name}}}") for name in ("Latin", "Cyrillic", "Greek")]
_INTO = [
    {
        other: letter
        for group in _TWINS
        for letter in group
        if script.match(letter)
        for other in group
        if other != letter
    }
    for script in _SCRIPTS
]
_WORD = regex.compile(r"[\p{Latin}\p{Cyrillic}\p{Greek}\p{M}]+")
_NOT_LATIN = regex.compile(r"[\p{Cyrillic}\p{Greek}]")
_LONGEST_COMPARED = 10_000


class Lookalikes(TextRewriter):
    """A word in two alphabets goes into the one that can hold it all. Of several, the one with most of its letters."""

    kind = "lookalike"

    def _replacements(self, text: str) -> Iterator[Replacement]:
        for word in _WORD.finditer(text) if _NOT_LATIN.search(text) else ():
            letters = [script.findall(word[0]) for script in _SCRIPTS]
            if sum(map(bool, letters)) > 1:
                fitting = [
                    (len(own), -number)
                    for number, own in enumerate(letters)
                    if own and all(each in _INTO[number] for other in letters if other is not own for each in other)
                ]
                into = _INTO[-max(fitting)[1]] if fitting else {}
                for index, letter in enumerate(word[0], word.start()):
                    yield index, index + 1, into.get(letter, letter), "mixed-script"


class Mojibake(TextRewriter):
    kind = "mojibake"

    def __init__(self, settings: Mapping[str, Any], options: StepOptions) -> None:
        super().__init__(settings, options)
        try:
            from ftfy import fix_encoding
        except ImportError:
            raise MissingExtraError.of("repairing mojibake", "mojibake") from None
        self._fixed = fix_encoding

    def _replacements(self, text: str) -> Iterator[Replacement]:
        for line in LINE.finditer(text):
            if line[0].isascii() or (fixed := self._fixed(line[0])) == line[0]:
                continue
            if len(line[0]) > _LONGEST_COMPARED:
                yield line.start(), line.end(), fixed, "ftfy"
                continue
            at = new_at = 0
            for same in Levenshtein.opcodes(line[0], fixed).as_matching_blocks():
                yield line.start() + at, line.start() + same.a, fixed[new_at : same.b], "ftfy"
                at, new_at = same.a + same.size, same.b + same.size
