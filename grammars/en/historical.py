"""Old English in modern spelling."""

from textnorm.fst.build import Grammar

from .. import old_spellings


def grammar() -> Grammar:
    return old_spellings.grammar(
        "English", "en", "cp1252", gain=0.5, cost_of_name=0.6, change_rate=0.12, calibration=(0.6, 1.0, 0.3)
    )
