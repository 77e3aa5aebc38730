"""English, and how its number words combine."""

from functools import cache
from pathlib import Path

from textnorm.fst.build import DIGIT, Fst, NumberNames, delete, insert, mapping, one_of, repeat, seq, without
from textnorm.grammar import Language, Tables
from textnorm.grammar.alphabet import BASIC_LATIN
from textnorm.grammar.digits import named, nonzero
from textnorm.grammar.language import MOST_DIGITS, Namer

TABLES = Tables(Path(__file__).parent / "tables")
_ROUND = seq(repeat(DIGIT), "00")


@cache
def cardinals(*joints: str) -> Namer:
    """One of `joints` stands before the last two digits of a larger number."""
    return named(_names("cardinal", insert(one_of(joints))), "zero")


@cache
def ordinals(*joints: str) -> Namer:
    others, cardinal = named(_names("ordinal", insert(one_of(joints))), "zeroth"), cardinals(*joints)
    not_round = without(repeat(DIGIT), _ROUND)
    return lambda written: one_of(others(written @ not_round), seq(cardinal(written @ _ROUND), insert("th")))


def _names(column: str, joint: Fst) -> NumberNames:
    """The last word comes from `column`."""
    words = TABLES.names("cardinal")
    hundreds = mapping((str(value), f" {words[value]} hundred") for value in range(1, 10))

    def last_two(last: dict[int, str]) -> Fst:
        return mapping(
            (f"{n:02}", f" {last[n]}" if n in last else f" {words[n - n % 10]} {last[n % 10]}") for n in range(1, 100)
        )

    inner, final = last_two(words), last_two(TABLES.names(column))
    group = one_of(seq(delete("0"), inner), seq(hundreds, one_of(delete("00"), seq(joint, inner))))
    higher = seq(*(one_of(delete("000"), seq(group, insert(f" {row['one']}"))) for row in TABLES.rows("scales")[::-1]))
    lead = seq(higher, one_of(delete("0"), hundreds))
    large = seq(nonzero(MOST_DIGITS - 2) @ lead, one_of(delete("00"), seq(joint, final)))
    return NumberNames(one_of(seq(delete("0" * (MOST_DIGITS - 2)), final), large))


def english(name: str, tables: Tables, joint: str) -> Language:
    return Language(
        name,
        tables,
        BASIC_LATIN,
        lambda language, form: cardinals(joint),
        ordinal=lambda language, form: ordinals(joint),
        # English has no cases, but the context decides in the same way whether a unit is singular: a 5 km run.
        features={"case": "plain attributive"},
        pattern_features={"article": "supplied present"},
        legacy_encoding="cp1252",
    )


AMERICAN = english("English", TABLES, "")
