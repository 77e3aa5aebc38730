"""The historical task with nothing to train, from the table here that is named for the language."""

from pathlib import Path

from textnorm.fst.build import Context, Grammar, Rule, mapping, one_of, read_table
from textnorm.grammar.characters import NFC_FIRST
from textnorm.grammar.edges import END, START

from ..non_words import IN_ADDRESS

_OUTSIDE = Context(unless=IN_ADDRESS)
_COST_OF_USUAL, _COST_OF_RARE = 0.15, 0.9
_GLYPHS = {"ſ": "s", "ẜ": "s", "ẝ": "s", "ꝛ": "r", "ꞃ": "r", "ꝺ": "d", "ꝼ": "f", "ꞇ": "t", "ẛ": "s"}
_GLYPHS |= {"ﬀ": "ff", "ﬁ": "fi", "ﬂ": "fl", "ﬃ": "ffi", "ﬄ": "ffl", "ﬅ": "st", "ﬆ": "st", "⸗": "-"}


def grammar(name: str, code: str, legacy_encoding: str, *, gain: float, **settings: object) -> Grammar:
    """`gain` is how much commoner a respelled word must be, as a power of ten. `settings` are those of Respelling."""
    rows = read_table(Path(__file__).parent / f"{code}.tsv")
    glyphs, sure, usual, doubtful, rare, whole = (
        [pair.split("=") for row in rows if row["kind"] == kind for pair in row["changes"].split()]
        for kind in ("glyph", "always", "usual", "if commoner", "rare", "word")
    )
    old_words, listed = dict(whole), read_table(Path(__file__).parent / "good_words" / f"{code}.tsv")
    good = [row["word"] for row in listed if row["word"] not in old_words]
    rules = [Rule("glyph", "glyph", mapping(_GLYPHS | _with_capitals(glyphs)), before=_OUTSIDE)]
    if sure:
        letters, when = _with_capitals(sure), {"level": "spelling"}
        rules.append(Rule("letter", "letter", mapping(letters), before=_OUTSIDE, when=when))
        if names := [word for word in good if any(letter in word for letter in letters)]:
            rules.append(Rule("letter", "foreign name", one_of(names), before=START, after=END, keep=True, when=when))
    changes = [*([*each, _COST_OF_USUAL] for each in usual), *doubtful, *([*each, _COST_OF_RARE] for each in rare)]
    respelling = {"language": code, "gain": gain, "changes": changes}
    respelling |= {key.replace("_", " "): value for key, value in settings.items()}
    respelling |= {"good words": " ".join(good), "old words": old_words}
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
