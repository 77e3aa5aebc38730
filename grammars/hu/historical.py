"""Old Hungarian in modern spelling."""

from textnorm.fst.build import Grammar

from .. import old_spellings


def grammar() -> Grammar:
    return old_spellings.grammar("Hungarian", "hu", "cp1250", gain=1.2)
