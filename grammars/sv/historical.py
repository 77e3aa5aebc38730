"""Old Swedish in modern spelling."""

from textnorm.fst.build import Grammar

from .. import old_spellings


def grammar() -> Grammar:
    return old_spellings.grammar("Swedish", "sv", "cp1252", gain=1.2)
