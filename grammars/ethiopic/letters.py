"""Folds the letters of a language's homophones.tsv. Each strength includes those before it."""

from collections.abc import Iterator
from pathlib import Path

from textnorm.fst.build import Grammar, Rule, mapping, read_table
from textnorm.grammar.characters import NFC_AGAIN

_STRENGTHS = ["light", "standard", "strong"]
_ORDERS = 7  # the vowels of one row


def grammar(name: str, table: Path) -> Grammar:
    rows, rules = read_table(table), []
    folds: dict[str, str] = {}
    for strength in _STRENGTHS:
        folds |= {old: new for row in rows if row["strength"] == strength for old, new in _pairs(row)}
        settled = {old: folds.get(folds.get(new, new), folds.get(new, new)) for old, new in folds.items()}
        rules.append(Rule("homophone", strength, mapping(settled), when={"strength": strength}))
    options = {"strength": ["standard", "light", "strong"]}
    return Grammar(name, rules, spaced=False, options=options, then=NFC_AGAIN)


def _pairs(row: dict[str, str]) -> Iterator[tuple[str, str]]:
    for old, new in zip(row["from"].split(), row["to"].split(), strict=True):
        if row["unit"] == "row":
            yield from ((chr(ord(old) + order), chr(ord(new) + order)) for order in range(_ORDERS))
        else:
            yield old, new
