"""Abbreviations, from abbreviations.tsv. Its column `where` names the place in which a reading holds."""

from collections import defaultdict
from collections.abc import Iterator, Mapping
from typing import NamedTuple

from textnorm.fst.build import DIGIT, Context, Fst, Rule, cross, maybe, one_of, seq

from .language import Language
from .latin import END, GAP, NEVER, START, WORD_END, abbreviation, capitalized
from .tables import forms_in
from .tiers import USUAL


class Place(NamedTuple):
    before: Context = START
    after: Context | None = None  # by default, the end of a word
    cost: int = USUAL


def spellings(language: Language) -> Iterator[tuple[str, str, str]]:
    """Each written form, its reading and its place. `(.)` is a dot that may be missing.

    A form in lower case is also read with a capital, and one with a dot also in capitals.
    """
    for row in language.tables.rows("abbreviations"):
        for form in forms_in(row["written"]):
            for written in dict.fromkeys([form.replace("(.)", "."), form.replace("(.)", "")]):
                yield written, row["reading"], row["where"]
                if written.islower() and "exact" not in row.get("case", ""):
                    yield capitalized(written), capitalized(row["reading"]), row["where"]
                if written.endswith(".") and len(written) > 2 and "exact" not in row.get("case", ""):
                    yield written.upper(), capitalized(row["reading"]), row["where"]


def dotted(language: Language) -> Fst:
    """Accepts the forms that end in a dot."""
    return one_of(written for written, _, _ in spellings(language) if written.endswith("."))


def name_next(language: Language) -> Fst:
    """A capital follows, or something that will be read with one."""
    capitalized_forms = [
        written for written, reading, where in spellings(language) if reading[0].isupper() and not where
    ]
    rows = [*language.tables.rows("units"), *language.tables.rows("currencies")]
    alone = [row for row in rows if "alone" in row["use"] and row["one"][0].isupper()]
    capitalized_forms += [form for row in alone for form in forms_in(row["written"])]
    symbols = [row for row in language.tables.rows("symbols") if row["where"] in ("anywhere", "alone", "before number")]
    signs = [row["symbol"] for row in symbols if row["reading"][0].isupper()]
    date = seq(DIGIT, maybe(DIGIT), "/", DIGIT)
    spelled = seq(one_of(capitalized_forms, "www", "http", "https"), WORD_END)
    return seq(maybe(GAP), one_of(language.alphabet.upper, spelled, signs, date))


def rules(language: Language, places: Mapping[str, Place] | None = None) -> Iterator[Rule]:
    known = {
        "": Place(cost=USUAL + 20),
        "before name": Place(after=Context(name_next(language))),
        "before number": Place(after=Context(seq(maybe(GAP), DIGIT)), cost=USUAL - 20),
        "candidate": Place(NEVER),
        **(places or {}),
    }
    grouped: dict[tuple[str, bool], dict[str, str]] = defaultdict(dict)
    for written, reading, where in spellings(language):
        grouped[where, written[-1].isalpha()].setdefault(written, reading)
    for (where, is_open), readings in grouped.items():
        before, after, cost = known[where]
        if after is None:
            after = END if is_open else Context()
        elif is_open:
            after = Context(
                *after.cues, unless=one_of(language.alphabet.letter, [after.unless] if after.unless else [])
            )
        body = one_of(cross(abbreviation(written), reading) for written, reading in readings.items())
        yield Rule("abbreviation", where.replace(" ", "-") or "anywhere", body, before=before, after=after, cost=cost)
