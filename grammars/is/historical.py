"""Old Icelandic in modern spelling."""

from textnorm.fst.build import Grammar

from .. import old_spellings


def grammar() -> Grammar:
    return old_spellings.grammar("Icelandic", "is", "cp1252", gain=0.8, calibration=(0.1, 1.12, -0.52))
