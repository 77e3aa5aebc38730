"""The features of Lithuanian, and how its words take endings."""

import re
from collections.abc import Iterator
from pathlib import Path

from textnorm.grammar import Alphabet, Features, Language, Tables

from .endings import with_ending
from .numerals import cardinals, ordinals

TABLES = Tables(Path(__file__).parent / "tables")


def _join(stem: str, ending: str) -> str:
    """Before a softening i, t and d become č and dž: tūkstantis, tūkstančio."""
    if re.match("i[aąouųū]", ending):
        if stem.endswith("j"):
            return stem + ending[1:]
        return re.sub("d$", "dž", re.sub("t$", "č", stem)) + ending
    if ending.startswith("i") and stem.endswith("i"):
        return re.sub("č$", "t", stem[:-1]) + ending
    return stem + ending


def _verbs(form: Features, label: str = "") -> Iterator[str]:
    """Yields the active forms that are likely before a quantity, of the verbs with a label or of this case."""
    rows = [row for row in TABLES.rows("verbs") if row["case"] == (label or form["case"])]
    for infinitive, present, past in (entry.split("/") for row in rows for entry in row["verbs"].split()):
        root, stem = infinitive.removesuffix("s").removesuffix("ti"), past[:-1]
        future = root if root.endswith(("s", "š")) else root + "s"
        yield from (infinitive, future, root + "tų", root + "davo", root + "kite")
        yield from (tense + person for tense in (present, past, future + "i") for person in ("", "me", "te"))
        yield from (present[:-1] + "u", stem + ("iau" if past.endswith("ė") else "au"))
        yield from (stem + ending for ending in ("ęs", "ę", "usi", "usios", "us"))
        yield from (present.removesuffix("a") + ending for ending in ("antis", "anti", "antys", "ant", "ntis"))


LITHUANIAN: Language = Language(
    "Lithuanian",
    TABLES,
    Alphabet("aąbcčdeęėfghiįyjklmnopqrsštuųūvwxzž", "aąeęėiįyouųū"),
    cardinals,
    ordinal=ordinals,
    # The commonest case comes first. No context calls for a vocative, so it is left out.
    features={"case": "nom gen acc ins dat loc", "gender": "masc fem", "plurality": "regular plural-only"},
    # Unlike CLDR, this counts 1,0 as a decimal, since it is read as one.
    plural={
        "many": "v != 0",
        "one": "n % 10 = 1 and n % 100 != 11..19",
        "few": "n % 10 = 2..9 and n % 100 != 11..19",
        "other": "",
    },
    options={"ordinals": ["plain", "pronominal"]},
    join=_join,
    machines={"verbs": _verbs, "with-ending": lambda form, written: with_ending(LITHUANIAN, written)},
    point=",",
    separators=" ",
    legacy_encoding="cp1257",
)
