"""A script's characters, by their part in a syllable."""

from dataclasses import dataclass
from functools import cache, cached_property
from pathlib import Path

import unicodedata2

from textnorm.fst.build import Fst, maybe, one_of, read_table, seq
from textnorm.fst.build.unicode import matching


@dataclass(frozen=True)
class Script:
    """`code` is from ISO 15924."""

    code: str

    @cache  # noqa: B019 - a script lives as long as the process
    def listed(self, *categories: str) -> list[str]:
        """The characters in some of Unicode's Indic syllabic categories, as far as NFC has them."""
        wanted = "".join(rf"\p{{InSC={category}}}" for category in categories)
        found = matching(rf"[\p{{{self.code}}}&&[{wanted}]]")
        return [each for each in found if unicodedata2.normalize("NFC", each) == each]

    def _marks(self, *categories: str) -> list[str]:
        return [each for each in self.listed(*categories) if unicodedata2.category(each)[0] == "M"]

    @cached_property
    def signs(self) -> list[str]:
        return self._marks("Vowel_Dependent")

    @cached_property
    def modifiers(self) -> list[str]:
        """What follows the vowel: nasals, visarga and addak."""
        return self._marks("Bindu", "Visarga", "Gemination_Mark")

    @cached_property
    def virama(self) -> str:
        return self.listed("Virama")[0]

    @cached_property
    def nukta(self) -> Fst:
        return one_of(self.listed("Nukta"))

    @cached_property
    def marks(self) -> list[str]:
        return [*self.signs, *self.modifiers, self.virama, *self.listed("Nukta")]

    @cached_property
    def consonant(self) -> Fst:
        return one_of(self.listed("Consonant"))

    @cached_property
    def full_consonant(self) -> Fst:
        return seq(self.consonant, maybe(self.nukta))

    @cached_property
    def takes_nukta(self) -> Fst:
        """The letters that Unicode also has with a nukta, and in a script with none, any."""
        letters = matching(rf"[\p{{{self.code}}}&&\p{{InSC=Consonant}}]")
        bases = [parts[0] for each in letters if len(parts := unicodedata2.normalize("NFD", each)) > 1]
        return one_of(bases) if bases else self.consonant

    @cached_property
    def vowel(self) -> Fst:
        return one_of(self.listed("Vowel_Independent"))

    @cached_property
    def any(self) -> Fst:
        """A letter or a mark."""
        return one_of(matching(rf"[\p{{{self.code}}}&&[\p{{L}}\p{{M}}]]"))

    def pairs(self, table: str) -> dict[str, str]:
        """The script's rows of a table, whose cells list parts with + and their whole after =."""
        rows = read_table(Path(__file__).parent / "tables" / f"{table}.tsv")
        cells = (cell.split("=") for row in rows if row["script"] == self.code for cell in row["sequences"].split())
        return {parts.replace("+", ""): whole for parts, whole in cells}
