"""Old Slovene in modern spelling."""

from textnorm.fst.build import Grammar

from .. import old_spellings


def grammar() -> Grammar:
    return old_spellings.grammar("Slovene", "sl", "cp1250", gain=0.8, change_rate=0.08, calibration=(0.56, 0.23, -0.77))
