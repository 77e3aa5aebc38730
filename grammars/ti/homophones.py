"""One letter for each sound of Tigrinya."""

from pathlib import Path

from textnorm.fst.build import Grammar

from ..ethiopic import letters


def grammar() -> Grammar:
    return letters.grammar("Tigrinya", Path(__file__).parent / "homophones.tsv")
