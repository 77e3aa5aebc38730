"""Web and e-mail addresses."""

from collections.abc import Iterator

from textnorm.fst.build import Context, Rule, cross, mapping, one_of, repeat, seq, without

from ...common.addresses import TOP_LEVEL_DOMAINS, address_reader, address_shapes
from ...common.latin import ANY_LETTER, NUMBER_END, WORD_END, WORD_START
from ..numerals import DIGIT_RUN
from ..writing import ALPHABET, LETTER, LOWER, VOWELS, WORD, table
from .letters import KEPT_LETTERS, SPELLED
from .tiers import CERTAIN, LAST_RESORT


def rules() -> Iterator[Rule]:
    signs = {row["symbol"]: row["reading"] for row in table("symbols") if row["where"] == "address"}
    # A piece that is also an abbreviation is spelled, or it would be expanded if the text were read again.
    units = [written for row in table("units") if row["use"] == "alone" for written in row["written"].split(", ")]
    scales = [written for row in table("scales") for written in row["abbreviations"].split()]
    abbreviations = [row["written"] for row in table("abbreviations")]
    first_words = (each.split()[0].rstrip(".").lower() for each in units + abbreviations + scales)
    short = [each for each in first_words if each.isalpha()]
    spelled = one_of(repeat(without(LOWER, one_of(list(VOWELS)))), short, "eu", "ee", "uk", "ua", "io")
    kept = {letter.lower(): letter for letter in KEPT_LETTERS}
    letters = ALPHABET.to_lower @ one_of(
        mapping(kept), without(spelled, *kept) @ SPELLED, without(WORD, spelled, *kept)
    )
    reader = address_reader(letters.optimize(), DIGIT_RUN, signs)
    start, end = Context(WORD_START, unless=seq(ANY_LETTER, ".")), Context(NUMBER_END)
    for name, shape in address_shapes(LETTER).items():
        yield Rule("electronic", name, reader, only=shape, before=start, after=end, cost=CERTAIN)
    # The end of an address whose start is in another alphabet, or was a sign
    domain = [cross(".", f" {signs['.']} "), one_of(TOP_LEVEL_DOMAINS) @ reader]
    yield Rule("electronic", "domain", domain, before=Context(ANY_LETTER), after=Context(WORD_END), cost=LAST_RESORT)
