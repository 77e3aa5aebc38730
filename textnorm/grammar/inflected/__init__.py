"""What languages share whose numbers agree with any noun, as a tagger shows it. docs/agreement.md describes them."""

from pathlib import Path

from textnorm.grammar.tables import Tables

INFLECTED = Tables(Path(__file__).parent / "tables")
# A clause sees an abbreviation that has been read by its tags alone, so these tell it what the word means.
SENSES = {"sense": "about clock"}
