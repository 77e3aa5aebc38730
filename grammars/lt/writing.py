"""The Lithuanian alphabet, and the tables in this folder."""

from pathlib import Path

from textnorm.fst.build import Fst, one_of, seq

from ..common.latin import Alphabet
from ..common.tables import Tables

VOWELS = "aąeęėiįyouųū"
ALPHABET = Alphabet("aąbcčdeęėfghiįyjklmnopqrsštuųūvwxzž", VOWELS)
LOWER, UPPER, LETTER, WORD, NAME = ALPHABET.lower, ALPHABET.upper, ALPHABET.letter, ALPHABET.word, ALPHABET.name
TABLES = Tables(Path(__file__).parent / "tables")
table, listed, words = TABLES.rows, TABLES.listed, TABLES.words


def ending_in(endings: list[str] | str, start: Fst = LOWER) -> Fst:
    """A word with at least two letters before one of the endings."""
    return seq(start, WORD, one_of(endings.split() if isinstance(endings, str) else endings)).optimize()
