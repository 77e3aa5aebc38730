"""A small grammar that uses what format 2 adds. Its compiled form is the saved sample."""

from pathlib import Path

from textnorm.fst.build import Context, Grammar, Rule, cross, mapping, read_table
from textnorm.grammar.edges import ANY_LETTER, END, START


def grammar():
    units = mapping((row["written"], row["one"]) for row in read_table(Path(__file__).parent / "units.tsv"))
    rules = [
        Rule("measure", "unit", [cross("1 ", "one "), units], before=START, after=END),
        Rule("number", "glued", cross("2", "two"), after=Context(ANY_LETTER)),
    ]
    return Grammar("Edges", rules)
