"""Old Lithuanian in modern spelling."""

from textnorm.fst.build import Grammar

from .. import old_spellings


def grammar() -> Grammar:
    return old_spellings.grammar("Lithuanian", "lt", gain=1.6)
