"""Sylheti in one well-formed encoding."""

from textnorm.fst.build import Context, Grammar, Rule, one_of

from ..indic import syllables
from ..indic.letters import Script

_SCRIPT = Script("Sylo")


def grammar() -> Grammar:
    # The dvisvara makes a diphthong of any vowel.
    diphthong = Rule(
        "stray", "dvisvara", "\ua802", before=Context(one_of(_SCRIPT.vowel, _SCRIPT.signs), unless="\ua802"), keep=True
    )
    return syllables.grammar("Sylheti in Syloti Nagri", _SCRIPT, repair=[diphthong])
