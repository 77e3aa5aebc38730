"""Italian text as it is read aloud."""

from dataclasses import replace

from textnorm.fst.build import Grammar

from ..romance import read_aloud
from .language import ITALIAN, TABLES


def grammar() -> Grammar:
    shared = read_aloud(ITALIAN)
    # The pieces of compounds, such as vent in ventuno
    pieces = {
        row["cardinal"][:-1]: int(row["value"]) for row in TABLES.rows("numbers") if 20 <= int(row["value"]) <= 100
    }
    return replace(shared, number_words={**pieces, "tré": 3, **shared.number_words})
