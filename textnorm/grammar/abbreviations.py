"""The rows of abbreviations.tsv, in each way that they are typed."""

from collections.abc import Iterator
from functools import cache
from itertools import product
from typing import NamedTuple

from textnorm.grammar.alphabet import capitalized
from textnorm.grammar.features import Features
from textnorm.grammar.language import Language
from textnorm.grammar.tables import Row, forms_in


class Abbreviation(NamedTuple):
    written: str
    has_capital: bool  # whether the reading gets one too
    places: list[str]
    row: Row

    def reading(self, language: Language, form: Features) -> str | None:
        """Returns the reading in a form, or None if it is a noun that does not agree.

        A row that fills a column named for a value, such as `fem`, agrees with anything and is read so there.
        """
        values = [value for name in language.system.inherent for value in language.system.values[name]]
        own = {value: self.row[value] for value in values if self.row.get(value)}
        noun = language.morphology.phrase(
            next((own[each] for each in form.values() if each in own), self.row["reading"])
        )
        if not own and not noun.features.agrees(form):
            return None
        return capitalized(noun.inflected(form)) if self.has_capital else noun.inflected(form)


@cache
def abbreviations(language: Language) -> list[Abbreviation]:
    return [
        Abbreviation(cased, has_capital, forms_in(row.get("where", "")) or [""], row)
        for row in language.tables.rows("abbreviations")
        for spelling in forms_in(row["written"])
        for written in dict.fromkeys([spelling.replace("(.)", "."), spelling.replace("(.)", "")])
        for cased, has_capital in _cases(written, row.get("case", ""))
    ]


def _cases(written: str, allowed: str) -> Iterator[tuple[str, bool]]:
    yield written, False
    if allowed == "capital" or (not allowed and written.islower()):
        yield capitalized(written), True
    if not allowed and written.endswith(".") and len(written) > 2:
        yield written.upper(), True


def spacings(written: str) -> list[str]:
    """The space after a dot inside an abbreviation is often left out, so this returns it with and without each."""
    first, *others = written.split(". ")
    return ["".join([first, *rest]) for rest in product(*([f". {each}", f".{each}"] for each in others))]
