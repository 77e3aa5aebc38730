"""Cases, genders, and the declension of nouns and adjectives."""

import re
from enum import Enum, StrEnum, auto
from functools import cache
from itertools import product
from typing import NamedTuple

from .writing import table


class Case(StrEnum):
    NOM = auto()
    GEN = auto()
    DAT = auto()
    ACC = auto()
    INS = auto()
    LOC = auto()
    VOC = auto()


class Gender(StrEnum):
    MASC = auto()
    FEM = auto()


NOM, GEN, DAT, ACC, INS, LOC, VOC = Case
MASC, FEM = Gender
CASES = (NOM, GEN, ACC, INS, DAT, LOC)  # those that a context can show, the commonest first


class Form(NamedTuple):
    case: Case
    gender: Gender
    plural: bool = False

    def __str__(self) -> str:
        return f"{self.gender}.{'pl' if self.plural else 'sg'}.{self.case}"


SINGULAR_FORMS = [Form(case, gender) for case, gender in product(CASES, Gender)]
FORMS = SINGULAR_FORMS + [form._replace(plural=True) for form in SINGULAR_FORMS]


class Count(Enum):
    """What a number asks of the noun that it counts."""

    ONE = auto()  # ends in 1, but not 11
    FEW = auto()  # ends in 2 to 9, but not 12 to 19
    MANY = auto()  # ends in 0, or in 11 to 19
    PART = auto()  # a decimal or a fraction

    def noun_form(self, case: Case) -> tuple[Case, bool]:
        """The noun's case, and whether it is plural, in a phrase that stands in `case`."""
        return case if self in (ONE, FEW) else GEN, self in (FEW, MANY)


ONE, FEW, MANY, PART = Count


class Word:
    """A noun or an adjective, from its dictionary form. See tables/declensions.tsv."""

    def __init__(self, entry: str) -> None:
        lemma, slash, mark = entry.partition("/")
        rows = [row for row in table("declensions") if entry.endswith(row["ending"])]
        if not rows:
            raise ValueError(f"no row of declensions.tsv fits {entry!r}")
        self._row = max(rows, key=lambda row: len(row["ending"]))
        self._stem = lemma.removesuffix(self._row["ending"].removesuffix(slash + mark))
        self.gender = Gender(self._row["gender"])
        self.plural_only = not self._row[NOM]

    def variants(self, case: Case, plural: bool) -> list[str]:
        column = f"pl.{NOM if case is VOC else case}" if plural or self.plural_only else case
        return [_joined(self._stem, ending) for ending in self._row[column].split("/")]

    def inflected(self, case: Case, plural: bool = False) -> str:
        return self.variants(case, plural)[0]


word = cache(Word)


class Phrase(NamedTuple):
    """Text whose words in braces inflect together: `{kvadratinis/adj} {metras}`."""

    template: str

    @property
    def head(self) -> Word:
        return word(re.findall(r"{(.+?)}", self.template)[-1])

    def inflected(self, case: Case, plural: bool = False) -> str:
        return re.sub(r"{(.+?)}", lambda found: word(found[1]).inflected(case, plural), self.template)


def _joined(stem: str, ending: str) -> str:
    if re.match("i[aąouųū]", ending):
        if stem.endswith("j"):
            return stem + ending[1:]
        return re.sub("d$", "dž", re.sub("t$", "č", stem)) + ending
    if ending.startswith("i") and stem.endswith("i"):
        return re.sub("č$", "t", stem[:-1]) + ending
    return stem + ending
