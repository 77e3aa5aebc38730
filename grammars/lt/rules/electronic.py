"""Web and e-mail addresses."""

from collections.abc import Iterator

from textnorm.fst.build import Rule, mapping, one_of, repeat, without

from ...common.addresses import address_rules
from ..numerals import DIGIT_RUN
from ..writing import ALPHABET, TABLES, WORD, table
from .letters import KEPT_LETTERS, SPELLED


def rules() -> Iterator[Rule]:
    # A piece that is also an abbreviation is spelled, or it would be expanded if the text were read again.
    units = [written for row in table("units") if row["use"] == "alone" for written in row["written"].split(", ")]
    scales = [written for row in table("scales") for written in row["abbreviations"].split()]
    abbreviations = [row["written"] for row in table("abbreviations")]
    first_words = (each.split()[0].rstrip(".").lower() for each in units + abbreviations + scales)
    short = [each for each in first_words if each.isalpha()]
    spelled = one_of(repeat(ALPHABET.consonant), short, "eu", "ee", "uk", "ua", "io")
    kept = {letter.lower(): letter for letter in KEPT_LETTERS}
    letters = ALPHABET.to_lower @ one_of(
        mapping(kept), without(spelled, *kept) @ SPELLED, without(WORD, spelled, *kept)
    )
    return address_rules(TABLES, ALPHABET, letters, DIGIT_RUN)
