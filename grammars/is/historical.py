"""Old Icelandic in modern spelling."""

from textnorm.fst.build import Grammar

from .. import old_spellings


def grammar() -> Grammar:
    return old_spellings.grammar("Icelandic", "is", "cp1252", gain=0.8)
