"""CLDR's plural rules, as acceptors of numerals such as `21` and `2.50`.

The syntax is that of Unicode Technical Standard 35, part 3, "Language Plural Rules".
"""

import re
from collections.abc import Mapping
from functools import reduce
from operator import matmul

from textnorm.core.errors import GrammarError
from textnorm.fst.build import DIGIT, Fst, maybe, one_of, repeat, seq, without

_RELATION = re.compile(r"([nivftec]) *(?:% *1(0+) *)?(!?)= *(\d+(?:\.\.\d+)?(?: *, *\d+(?:\.\.\d+)?)*)")
_DIGITS, _ZEROS = repeat(DIGIT), repeat("0", 0)
_NUMERAL = seq(_DIGITS, maybe(".", _DIGITS)).optimize()


def categories(rules: Mapping[str, str]) -> dict[str, Fst]:
    """Returns the numerals of each category. A numeral belongs to the first category whose rule it meets."""
    left, found = _NUMERAL, {}
    for name, rule in rules.items():
        # CLDR's files list samples after an @.
        condition = rule.partition("@")[0].strip()
        conjunctions = [each.split(" and ") for each in condition.split(" or ")] if condition else [[]]
        found[name] = one_of(reduce(matmul, map(_relation, each), left) for each in conjunctions)
        left = without(left, found[name])
    if left.num_states():
        raise GrammarError('some numbers have no plural category. End the plural rules with "other": "".')
    return found


def _relation(relation: str) -> Fst:
    if not (match := _RELATION.fullmatch(relation.strip())):
        raise GrammarError(f"cannot read the plural rule {relation!r}. Write it as CLDR does, like 'i % 10 = 2..4'.")
    operand, modulus, negated, ranges = match.groups()
    ends = [[int(end) for end in each.split("..")] for each in ranges.split(",")]
    values = [value for each in ends for value in range(each[0], each[-1] + 1)]
    number = seq(_ZEROS, one_of(map(str, values)))
    if modulus:
        number = one_of(number, seq(_DIGITS, one_of(f"{value:0{len(modulus)}}" for value in values)))
    whole = [_DIGITS] if 0 in values else []
    significant = seq(without(number.optimize(), seq(repeat(DIGIT, 0), "0")), _ZEROS)
    accepted = {
        "n": seq(number, maybe(".", "0", _ZEROS)),
        "i": seq(number, maybe(".", _DIGITS)),
        "v": one_of(whole, seq(_DIGITS, ".", one_of(repeat(DIGIT, each, each) for each in values if operand == "v"))),
        "f": one_of(whole, seq(_DIGITS, ".", number)),
        "t": one_of(whole, seq(_DIGITS, ".", one_of(significant, [number] if 0 in values else []))),
    }.get(operand, _NUMERAL if 0 in values else Fst())  # e and c are the exponent of a compact number
    return without(_NUMERAL, accepted) if negated else accepted.optimize()
