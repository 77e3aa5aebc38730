"""The historical task with nothing to train, from the table here that is named for the language."""

from pathlib import Path

from textnorm.fst.build import Grammar, Rule, mapping, read_table
from textnorm.grammar.characters import NFC_FIRST

_GLYPHS = {"ſ": "s", "ẜ": "s", "ẝ": "s", "ꝛ": "r", "ꞃ": "r", "ꝺ": "d", "ꝼ": "f", "ꞇ": "t", "ẛ": "s"}
_GLYPHS |= {"ﬀ": "ff", "ﬁ": "fi", "ﬂ": "fl", "ﬃ": "ffi", "ﬄ": "ffl", "ﬅ": "st", "ﬆ": "st", "⸗": "-"}


def grammar(name: str, code: str, legacy_encoding: str, *, gain: float, capital_nouns: bool = False) -> Grammar:
    """`gain` is how much commoner a respelled word must be, as a power of ten."""
    rows = read_table(Path(__file__).parent / f"{code}.tsv")
    glyphs, sure, doubtful = (
        [pair.split("=") for row in rows if row["kind"] == kind for pair in row["changes"].split()]
        for kind in ("glyph", "always", "if commoner")
    )
    rules = [Rule("glyph", "glyph", mapping(_GLYPHS | _with_capitals(glyphs)))]
    if sure:
        rules.append(Rule("letter", "letter", mapping(_with_capitals(sure)), when={"level": "spelling"}))
    respelling = {"language": code, "gain": gain, "capital nouns": capital_nouns, "changes": doubtful}
    return Grammar(
        name,
        rules[::-1],
        spaced=False,
        options={"level": ["spelling", "glyphs"]},
        legacy_encoding=legacy_encoding,
        first=NFC_FIRST,
        then={"respelling": {"when": {"level": "spelling"}, **respelling}},
    )


def _with_capitals(pairs: list[list[str]]) -> dict[str, str]:
    """A long s has no capital of its own."""
    capitals = {old.title(): new.title() for old, new in pairs if old.title().lower() == old}
    return capitals | dict(pairs)
