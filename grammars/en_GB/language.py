"""British English says "and" after hundreds. Its other differences are in its patterns."""

from pathlib import Path

from textnorm.grammar import Tables

from ..en.language import TABLES, english

_SPELLING = {"meter": "metre", "liter": "litre", "ruble": "rouble", "Honorable": "Honourable"}
BRITISH = english("British English", Tables(Path(__file__).parent / "tables", _SPELLING, base=TABLES), " and")
