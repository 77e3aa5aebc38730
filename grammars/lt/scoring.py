"""Lithuanian for scoring. Digits hide a number's case, so an error in that alone does not count."""

from textnorm.fst.build import Grammar

from ..common import figures, scoring
from .rules.measures import UNITS
from .writing import ALPHABET, table
from .written import forms, is_symbol, symbol


def grammar() -> Grammar:
    scales = {
        name: int(row["zeros"])
        for row in table("scales")
        for name in [*forms(f"{{{row['noun']}}}"), *row["abbreviations"].split()]
    }
    units, signs = (
        {
            form: symbol(unit).strip()
            for unit in reversed(UNITS)
            if is_symbol(unit) and (unit.kind == "money") == is_money
            for form in [*forms(unit.phrase.template), *unit.signs, *(each for each in unit.written if len(each) > 1)]
        }
        for is_money in (False, True)
    )
    one_sign = {form: sign for form, sign in signs.items() if len(sign) == 1}
    rules = figures.rules(",", " ", scales, units, one_sign)
    return scoring.grammar("Lithuanian", scoring.TO_DIGITS, rules, figures.any_case(ALPHABET))
