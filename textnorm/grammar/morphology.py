"""Inflection: nouns and phrases in each of their forms, and the form that a number asks of them."""

import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import cache

from textnorm.core.errors import GrammarError
from textnorm.grammar.features import Features, FeatureSystem
from textnorm.grammar.tables import Row, Tables, forms_in

_LEMMA = re.compile(r"{(.+?)}")


@dataclass(frozen=True, eq=False)
class Noun:
    """A word or a phrase that inflects.

    Args:
        features: Its inherent features.
        forms: Its spellings by case and number, the usual one first. The default case comes first.
    """

    features: Features
    forms: Mapping[tuple[str, str], list[str]]

    def inflected(self, form: Mapping[str, str]) -> str:
        """Returns the usual spelling. A feature that is left out has its default, and so has a missing form."""
        base, number = next(iter(self.forms))[0], form.get("number", "sg")
        cases = form.get("case", base), base
        return next(self.forms[case, each] for each in (number, "pl") for case in cases if (case, each) in self.forms)[
            0
        ]

    @property
    def usual_forms(self) -> list[str]:
        return list(dict.fromkeys(spellings[0] for spellings in self.forms.values()))


class Morphology:
    """Reads paradigms.tsv, adjectives.tsv and counting.tsv. `join` puts an ending on a stem."""

    def __init__(self, tables: Tables, system: FeatureSystem, join: Callable[[str, str], str]) -> None:
        self._tables, self._system, self._join = tables, system, join
        self._columns = {
            (case, number): case if number == "sg" else f"{number}.{case}"
            for number in system.values["number"]
            for case in system.values["case"]
        }

    @cache  # noqa: B019 - the morphology lives as long as the process
    def word(self, entry: str) -> Noun:
        """Returns a word from its dictionary form, by the paradigm with the longest ending that the form has."""
        rows = [row for row in self._tables.rows("paradigms") if entry.endswith(row["ending"].strip("-"))]
        if not rows:
            raise GrammarError(f"no row of paradigms.tsv fits {entry!r}. Add a row for its ending.")
        row = max(rows, key=lambda row: len(row["ending"].strip("-")))
        # A hyphen stands for no ending, and a mark after a slash tells apart the paradigms of one ending.
        stem = entry.partition("/")[0].removesuffix(row["ending"].partition("/")[0].strip("-"))
        endings = {key: forms_in(row.get(column, "")) for key, column in self._columns.items()}
        forms = {key: [self._join(stem, each.strip("-")) for each in cell] for key, cell in endings.items() if cell}
        return Noun(self._system.of_row(row), forms)

    def adjective(self, entry: str, form: Features) -> str:
        """Returns an adjective from its dictionary form, by the first row of adjectives.tsv that fits."""
        form = self._system.of_row(form) | {"case": self._system.values["case"][0], "number": "sg", **form}
        for row in self._tables.rows("adjectives"):
            if entry.endswith(row["ending"]) and self._system.fits(form, row["for"]):
                return self._join(entry.removesuffix(row["ending"]), row[form["case"]])
        raise GrammarError(f"no row of adjectives.tsv fits {entry!r} as {' '.join(form.values())}. Add one.")

    @cache  # noqa: B019
    def phrase(self, template: str) -> Noun:
        """Returns text whose words in braces inflect together. The last of them gives its features."""

        def inflected(case: str, number: str) -> str:
            return _LEMMA.sub(lambda lemma: self.word(lemma[1]).inflected({"case": case, "number": number}), template)

        lemmas = _LEMMA.findall(template)
        features = self.word(lemmas[-1]).features if lemmas else self._system.of_row({})
        return Noun(features, {key: [inflected(*key)] for key in self._columns})

    def inflect(self, template: str, form: Features) -> str:
        return self.phrase(template).inflected(form) if "{" in template else template

    def noun(self, row: Row) -> Noun:
        """Returns the noun of a row: its `reading`, or else its columns `one`, `many` and one for a case's plural."""
        if row.get("reading") or "one" not in row:
            return self.phrase(row["reading"])
        many = row.get("many") or row["one"]
        forms = {
            (case, number): [row["one"] if number == "sg" else row.get(case) or many] for case, number in self._columns
        }
        return Noun(self._system.of_row(row), forms)

    def forms(self, cell: str, form: Features) -> list[Features]:
        """Returns the forms that a pattern in this form means by `x[cell]`."""
        words = cell.split()
        values = " ".join(word for word in words if word not in ("any", "counted"))
        forms = self._system.forms(values, Features() if "any" in words else form)
        return list(map(self.counted, forms)) if "counted" in words else forms

    def counted(self, form: Features, column: str = "noun") -> Features:
        """Returns the form of the noun, or of the numeral, in a phrase that has this form and plural category."""
        row = next((row for row in self._tables.rows("counting") if self._system.fits(form, row["for"])), {})
        if column == "noun":
            form |= {"number": "sg" if form.get("count") == "one" else "pl"}
        return self._system.forms(row.get(column, ""), form)[0]
