"""What Chinese and Japanese share."""

from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path
from string import ascii_letters, digits

from textnorm.fst.build import Grammar, byte_in, one_of, seq
from textnorm.fst.build.builders import CONTINUATION
from textnorm.grammar import Language, Tables, spoken
from textnorm.grammar.alphabet import BASIC_LATIN
from textnorm.grammar.language import Namer

HAN = Tables(Path(__file__).parent / "tables")
# U+4000 to U+9FFF, which holds the characters in common use
HAN_CHARACTER = seq(byte_in(range(0xE4, 0xEA)), CONTINUATION, CONTINUATION).optimize()
_KANA = one_of(map(chr, range(0x3041, 0x3100)))
_TO_FULL_WIDTH = 0xFEE0


def han(name: str, tables: Tables, cardinals: Namer, legacy_encoding: str) -> Language:
    return Language(
        name,
        tables,
        # Addresses and codes are written in these.
        BASIC_LATIN,
        lambda language, form: cardinals,
        machines={"han": HAN_CHARACTER, "kana": _KANA},
        space="",
        cased=False,
        legacy_encoding=legacy_encoding,
    )


def read_aloud(language: Language, equivalents: Mapping[str, list[str]]) -> Grammar:
    """Every rule also reads full-width forms, and the language's own `equivalents`."""
    shared = spoken(language)
    wide = {each: [chr(ord(each) + _TO_FULL_WIDTH)] for each in f"{digits}{ascii_letters}%.:/+=()$#@<>"}
    signs = {"~": ["\uff5e", "\u301c"], "¥": ["\uffe5"], "£": ["\uffe1"], " ": [*shared.equivalents[" "], "\u3000"]}
    return replace(shared, equivalents={**shared.equivalents, **wide, **signs, **equivalents})
