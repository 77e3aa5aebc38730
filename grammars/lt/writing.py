"""The Lithuanian alphabet, and the tables in this folder."""

from functools import cache
from pathlib import Path

from textnorm.fst.build import Fst, maybe, one_of, read_table, repeat, seq

from ..common.latin import Alphabet, any_case

ALPHABET = Alphabet("aąbcčdeęėfghiįyjklmnopqrsštuųūvwxzž")
LOWER, UPPER, LETTER = ALPHABET.lower, ALPHABET.upper, ALPHABET.letter
VOWELS = "aąeęėiįyouųū"
WORD = repeat(LOWER)
NAME = seq(UPPER, WORD).optimize()


@cache
def table(name: str) -> list[dict[str, str]]:
    return read_table(Path(__file__).parent / "tables" / f"{name}.tsv")


def listed(name: str, *roles: str) -> list[str]:
    """The words that have one of the roles in a table of word lists; with no role, all of them."""
    rows = [row for row in table(name) if not roles or row["role"] in roles]
    return list(dict.fromkeys(word.replace("_", " ") for row in rows for word in row["words"].split()))


@cache
def words(*roles: str) -> Fst:
    return any_case(listed("words", *roles))


def ending_in(endings: list[str] | str, start: Fst = LOWER) -> Fst:
    """A word with at least two letters before one of the endings."""
    return seq(start, WORD, one_of(endings.split() if isinstance(endings, str) else endings)).optimize()


def abbreviation(written: str) -> Fst:
    """The space after a dot inside an abbreviation is often left out: t. y. and t.y."""
    first, *others = written.split(". ")
    return seq(first, *(seq(".", maybe(" "), other) for other in others))
