"""The grammar that finds typed values. It is made from the tables that a language has for its other tasks.

It reads digits, so number words pass through the written task first. Each match becomes a record, whose format
`textnorm.tasks.values.records` describes.
"""

from dataclasses import replace

from textnorm.fst.build import Grammar, Rule, text
from textnorm.grammar.language import Language
from textnorm.grammar.values.amounts import Amounts
from textnorm.grammar.values.dates import ORDERS, date_rules, time_rules
from textnorm.grammar.values.names import Names
from textnorm.grammar.varieties import varied

_TO_FULL_WIDTH = 0xFEE0
# Devanagari, Thai and full-width digits
_ZEROS = (0x966, 0xE50, 0xFF10)


def valued(language: Language, with_dot: str = "") -> Grammar:
    """`with_dot` lists the regions that have a decimal point where the language has a comma."""
    if not with_dot:
        return _grammar(language, Names(language))
    names, (first, *others) = Names(language), with_dot.split()
    dotted = replace(language, point=".", separators=", ")
    return varied({"001": _grammar(language, names), first: _grammar(dotted, names)}, {first: " ".join(others)})


def _is_possible(rule: Rule) -> bool:
    """A language that lacks a list of words lacks the rules that need it."""
    machines = [*rule.parts, *(cue for context in (rule.before, rule.after) for _, cue in context.cues)]
    return all(text(each).copy().connect().num_states() for each in machines)


def _grammar(language: Language, names: Names) -> Grammar:
    digits = {str(value): [chr(zero + value) for zero in _ZEROS] for value in range(10)}
    wide = {sign: [chr(ord(sign) + _TO_FULL_WIDTH)] for sign in "%.:/+$"}
    return Grammar(
        language.name,
        list(filter(_is_possible, [*date_rules(names), *time_rules(names), *Amounts(language, names).rules()])),
        equivalents=language.alphabet.equivalents | digits | wide | {"¥": ["\uffe5"], "'": ["\u2019"]},
        spaced=False,
        options={"order": ORDERS},
        number_words=dict.fromkeys(language.tables.listed("heard", "article"), 1),
        legacy_encoding=language.legacy_encoding,
    )
