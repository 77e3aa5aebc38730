"""Turns a user's entries into the form that the decoder looks up."""

import unicodedata
from collections.abc import Iterator, Mapping

from textnorm.core.errors import SettingError
from textnorm.fst._lexicon import Lexicon


def compile_lexicon(entries: Mapping[str, str]) -> Lexicon:
    exact, variants = {}, {}
    for written, replacement in entries.items():
        if not isinstance(written, str) or not isinstance(replacement, str) or not written.strip():
            raise SettingError(
                f"the lexicon entry {written!r}: {replacement!r} must map some text to its replacement, "
                "or to '' to keep it"
            )
        if {"\n", "\r"} & {*written, *replacement}:
            raise SettingError(f"the lexicon entry {written!r} holds a line break. Keep an entry to one line.")
        encoded = b"" if replacement == written else _utf8(replacement)
        exact[_utf8(written)] = encoded
        variants.update(dict.fromkeys(map(_utf8, _spellings(written)), encoded))
    return Lexicon(variants | exact)


def _spellings(written: str) -> Iterator[str]:
    """The ways in which the same entry is commonly encoded."""
    for form in ("NFC", "NFD"):
        plain = unicodedata.normalize(form, written)
        for space in " \u00a0\u202f":
            for dash in "-\u2010\u2011\u2013":
                yield plain.replace(" ", space).replace("-", dash)


def _utf8(text: str) -> bytes:
    return text.encode("utf-8", "surrogatepass")
