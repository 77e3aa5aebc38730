from pathlib import Path

from textnorm.fst.build import Grammar, NumberNames, cross, delete, insert, mapping, one_of, seq, without

from ..common.digits import named, nonzero
from ..common.language import Form, Language
from ..common.latin import Alphabet
from ..common.speech import latin_grammar
from ..common.tables import Tables

TABLES = Tables(Path(__file__).parent / "tables")
WORDS = TABLES.names("cardinal")


def place(word):
    """2 in the tens is dudek, and 1 is just dek."""
    return mapping({"0": "", "1": f" {word or WORDS[1]}"} | {str(n): f" {WORDS[n]}{word}" for n in range(2, 10)})


GROUP = seq(place(WORDS[100]), place(WORDS[10]), place(""))
THOUSANDS = one_of(delete("000"), cross("001", " mil"), seq(without(nonzero(3), "001") @ GROUP, insert(" mil")))
ESPERANTO = Language(
    TABLES,
    Alphabet("abcdefghijklmnopqrstuvwxyzĉĝĥĵŝŭ"),
    named(NumberNames(THOUSANDS, GROUP), WORDS[0]),
    [Form("plain", {"": "unu"})],
    point=",",
    separators=" ",
)


def grammar() -> Grammar:
    return latin_grammar("Esperanto", ESPERANTO, [])
