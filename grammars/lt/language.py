"""The features of Lithuanian, and how its words take endings."""

import re
from collections.abc import Iterator
from pathlib import Path

from textnorm.grammar import Alphabet, Features, Language, Tables

from .endings import with_ending
from .numerals import cardinals, ordinals

TABLES = Tables(Path(__file__).parent / "tables")
_OBLIQUE = "io ios iam iai į ią iu ia iame ioje ių iems ioms ius ias iais iomis".split()


def _join(stem: str, ending: str) -> str:
    """Before a softening i, t and d become č and dž: tūkstantis, tūkstančio."""
    if re.match("i[aąouųū]", ending):
        if stem.endswith("j"):
            return stem + ending[1:]
        return re.sub("d$", "dž", re.sub("t$", "č", stem)) + ending
    if ending.startswith("i") and stem.endswith("i"):
        return re.sub("č$", "t", stem[:-1]) + ending
    return stem + ending


def _verbs(form: Features, *roles: str) -> Iterator[str]:
    """Yields the likely forms of the verbs with these roles, or else of this case. "passive" asks for participles."""
    for infinitive, present, past in (entry.split("/") for entry in TABLES.listed("verbs", *roles or [form["case"]])):
        root, stem = infinitive.removesuffix("s").removesuffix("ti"), past[:-1]
        if "passive" in roles:
            yield from (start + ending for start in (root + "t", present + "m") for ending in ("as", "a", "i", "os"))
            continue
        future = root if root.endswith(("s", "š")) else root + "s"
        yield from (infinitive, future, root + "tų", root + "davo", root + "kite")
        yield from (tense + person for tense in (present, past, future + "i") for person in ("", "me", "te"))
        yield from (present[:-1] + "u", stem + ("iau" if past.endswith("ė") else "au"))
        yield from (_join(stem, "i" * past.endswith("ė") + ending) for ending in ("usi", "us"))
        yield from (stem + "ęs", stem + "ę")
        yield from (_join(stem, "i" * past.endswith("ė") + "us" + ending) for ending in _OBLIQUE)
        participle = present + "n" if present.endswith("i") else present[:-1] + "an"
        yield from (participle + ending for ending in ("t", "tis", "ti", "tys"))
        yield from (_join(participle + "t", ending) for ending in _OBLIQUE)
        yield from (root + ending for ending in ("damas", "dama", "dami", "damos"))


LITHUANIAN: Language = Language(
    "Lithuanian",
    TABLES,
    Alphabet("aąbcčdeęėfghiįyjklmnopqrsštuųūvwxzž", "aąeęėiįyouųū"),
    cardinals,
    ordinal=ordinals,
    # The commonest case comes first. No context calls for a vocative, so it is left out.
    features={"case": "nom gen acc ins dat loc", "gender": "masc fem", "plurality": "regular plural-only"},
    pattern_features={"thousands": "dot-grouped"},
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
