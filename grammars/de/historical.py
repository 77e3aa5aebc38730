"""Old German in modern spelling."""

from textnorm.fst.build import Grammar

from .. import old_spellings


def grammar() -> Grammar:
    return old_spellings.grammar(
        "German", "de", "cp1252", gain=1.2, capital_nouns=True, change_rate=0.25, calibration=(0.52, 0.09, -0.75)
    )
