"""Old English in modern spelling."""

from textnorm.fst.build import Grammar

from .. import old_spellings


def grammar() -> Grammar:
    return old_spellings.grammar("English", "en", "cp1252", gain=2.0)
