"""Old Lithuanian in modern spelling."""

from textnorm.fst.build import Grammar

from .. import old_spellings


def grammar() -> Grammar:
    return old_spellings.grammar("Lithuanian", "lt", "cp1257", gain=1.6)
