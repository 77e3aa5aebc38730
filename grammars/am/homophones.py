"""One letter for each sound of Amharic."""

from pathlib import Path

from textnorm.fst.build import Grammar

from ..ethiopic import letters


def grammar() -> Grammar:
    return letters.grammar("Amharic", Path(__file__).parent / "homophones.tsv")
