"""The grammar framework. A language declares its features and gives tables, and this makes the rules.

docs/adding-a-language.md is the guide, and docs/patterns.md the reference.
"""

from textnorm.grammar.alphabet import Alphabet
from textnorm.grammar.features import Features
from textnorm.grammar.language import Language
from textnorm.grammar.scoring import scored
from textnorm.grammar.speech import spoken
from textnorm.grammar.tables import Tables
from textnorm.grammar.varieties import varied
from textnorm.grammar.writing import written

__all__ = ["Alphabet", "Features", "Language", "Tables", "scored", "spoken", "varied", "written"]
