"""What Polish and Russian share: the day comes before its month, and a genitive after its noun."""

from pathlib import Path

from textnorm.grammar import Tables
from textnorm.grammar.inflected import INFLECTED

SLAVIC = Tables(Path(__file__).parent / "tables", base=INFLECTED)
# CLDR's categories, under the framework's names. "small" is 2 to 4 alone, and "other" counts in the genitive plural.
PLURAL = {"many": "v != 0", "other": "n % 1000 = 0", "small": "n = 2..4", "few": "n % 10 = 2..4 and n % 100 != 12..14"}
