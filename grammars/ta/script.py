"""Tamil in one well-formed encoding."""

from textnorm.fst.build import Grammar, Rule, cross, mapping

from ..indic import syllables
from ..indic.letters import Script


def grammar() -> Grammar:
    # The sign aa is drawn like ra, and after e or ee NFC has already joined it to them.
    signs = {"ா": "", "ொ": "ெ", "ோ": "ே"}
    ra = mapping((sign + mark, f"{rest}ர{mark}") for sign, rest in signs.items() for mark in "்ிீ")
    appearance = [Rule("lookalike", "the sign aa for ra", ra), Rule("lookalike", "shrii with sa", cross("ஸ்ரீ", "ஶ்ரீ"))]
    return syllables.grammar("Tamil", Script("Taml"), appearance)
