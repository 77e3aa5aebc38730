"""The words and signs that stand beside a value, in every form that the language's tables give."""

import re
import unicodedata
from collections.abc import Iterable, Iterator
from functools import cached_property

from textnorm.fst.build import DIGIT, Context, Fst, mapping, maybe, one_of, repeat, seq
from textnorm.grammar.alphabet import in_any_case
from textnorm.grammar.edges import ANY_LETTER, NUMBER_END, WORD_END, WORD_START
from textnorm.grammar.language import Language, Unit
from textnorm.grammar.tables import SHARED, forms_in
from textnorm.grammar.writing import spoken_names

OPEN, CLOSE = "\x02", "\x03"
GAP = repeat(" ", 0, 2)
# A number that follows a letter, with or without a hyphen, is part of a code.
START = Context(WORD_START, unless=one_of(DIGIT, seq(ANY_LETTER, "-")))
_CODE = re.compile(r"[A-Z]{3}")
_LOCAL_DOLLAR = "$"


def _as_typed(word: str) -> list[str]:
    """People leave out accents, and type labels in capitals."""
    plain = re.sub(r"(?<=[a-z])[\u0300-\u036f]", "", unicodedata.normalize("NFD", word))
    return in_any_case([word, word.lower(), unicodedata.normalize("NFC", plain).lower()]) if len(word) > 1 else [word]


class Names:
    """Reads values.tsv, of which the framework has one and a language may have another."""

    def __init__(self, language: Language) -> None:
        self.language = language
        self._rows = [*SHARED.rows("values"), *language.tables.rows("values")]
        # With no spaces, the next value may follow at once: 1万6千.
        self.end = NUMBER_END if language.space else WORD_END

    def listed(self, *roles: str) -> list[str]:
        return [word.replace("_", " ") for row in self._rows if row["role"] in roles for word in row["words"].split()]

    def words(self, *roles: str) -> Fst:
        return one_of(typed for word in self.listed(*roles) for typed in _as_typed(word))

    def pairs(self, role: str) -> dict[str, str]:
        return {
            typed: new for pair in self.listed(role) for old, new in [pair.rsplit("=", 1)] for typed in _as_typed(old)
        }

    def _of_kind(self, kind: str) -> Iterator[tuple[str, str]]:
        for role in dict.fromkeys(row["role"] for row in self._rows if row["role"].startswith(f"{kind}.")):
            yield from ((word, role.partition(".")[2]) for word in self.listed(role))

    def _spellings(self, unit: Unit) -> set[str]:
        inflected = (each for forms in unit.noun.forms.values() for each in forms)
        return {*unit.written, *inflected, *spoken_names(self.language, unit)}

    @cached_property
    def _measures(self) -> dict[str, str]:
        """A row of units.tsv gets its name in CLDR from one of its symbols."""
        listed = dict(self._of_kind("unit"))
        found: dict[str, str] = {}
        for unit in reversed([each for each in self.language.units if each.kind != "money"]):
            known = (listed[each] for each in (*unit.written, *unit.noun.usual_forms) if each in listed)
            if name := next(known, ""):
                found |= dict.fromkeys(self._spellings(unit), name)
        return found | listed

    def _code(self, currency: Unit) -> str:
        listed = dict(self._of_kind("money"))
        codes = [
            *filter(_CODE.fullmatch, currency.written),
            *(listed[each] for each in currency.written if each in listed),
        ]
        return _LOCAL_DOLLAR if _LOCAL_DOLLAR in currency.written else next(iter(codes), "")

    @cached_property
    def _currencies(self) -> dict[str, str]:
        found = {code: code for code in self.listed("currency codes")} | dict(self._of_kind("money"))
        for unit in reversed([each for each in self.language.units if each.kind == "money"]):
            if code := self._code(unit):
                own = (each for each in self._spellings(unit) if code != _LOCAL_DOLLAR or each not in found)
                found |= {each: code for each in own if found.get(each) != each}
        return found

    @cached_property
    def units(self) -> dict[str, str]:
        """What each spelling stands for. A slash separates the meanings of one that has several."""
        meanings: dict[str, list[str]] = {}
        for source in self._measures, self._currencies, self.pairs("also"):
            for word, name in source.items():
                meanings.setdefault(word, []).append(name)
        exact = {word: "/".join(dict.fromkeys(names)) for word, names in meanings.items()}
        # ALL and TRY are currencies, and all and try are words.
        loose = (
            word
            for word in sorted(exact, key=str.islower)
            if not _CODE.fullmatch(word) or word in self.listed("common codes")
        )
        return {typed: exact[word] for word in loose for typed in _as_typed(word)} | exact

    @cached_property
    def leading(self) -> dict[str, str]:
        """The signs and codes that may stand before a sum."""
        signs = {word: code for word, code in self._currencies.items() if _CODE.fullmatch(word) or not word.isalpha()}
        short = {
            word: code
            for word, code in signs.items()
            if len(word) <= 5 and not word.endswith(tuple(self.listed("trailing")))
        }
        return (
            {code.lower(): code for code in self.listed("common codes")}
            | {each.lower(): code for each, code in short.items() if "$" in each}
            | short
        )

    @cached_property
    def coins(self) -> dict[str, str]:
        """The hundredths of a currency, with the currency if only one has that coin."""
        owners: dict[str, set[str]] = {word: {"", "?"} for word in self.listed("coin")}
        for unit in self.language.units:
            if coin := self.language.coin(unit):
                for word in coin.usual_forms:
                    owners.setdefault(word, set()).add(self._code(unit))
        return {
            typed: min(codes) if len(codes) == 1 else "" for word, codes in owners.items() for typed in _as_typed(word)
        }

    def scales(self, *, in_sums: bool) -> dict[str, str]:
        """What each scale word adds to an amount, as in 5e6."""
        zeros = {word: int(count) for word, count in self.pairs("scale").items()}
        zeros |= {
            word: len(value) - 1
            for word, number in self.language.number_words.items()
            if (value := str(number)) in ("100", "1000")
        }
        for count, scale in self.language.scales.items():
            zeros |= {typed: count for word in self._spellings(scale) if word for typed in _as_typed(word)}
        space, small = (
            self.language.space,
            {word: count for word, count in zeros.items() if count <= 3 and len(word) > 1},
        )
        large = {word: count for word, count in zeros.items() if count >= 6 and word.islower()}
        zeros |= {
            f"{one}{space}{other}": small[one] + large[other] for one in self.listed("leading scale") for other in large
        }
        if in_sums:
            signs = {
                each: count
                for count, scale in self.language.scales.items()
                for each in forms_in(scale.row.get("after sign", ""))
            }
            zeros = {word: int(count) for word, count in self.pairs("scale of a sum").items()} | signs | zeros
        return {word: f"e{count}" for word, count in zeros.items()} | {
            word: f"*{count}" for word, count in self.pairs("times").items()
        }

    @cached_property
    def months(self) -> Fst:
        """Reads a month's name, and writes two digits."""

        def forms(cells: Iterable[str]) -> Iterator[str]:
            for word in (each for cell in cells for each in forms_in(cell)):
                yield from self.language.morphology.phrase(word).usual_forms

        rows = enumerate(self.language.tables.rows("months"), 1)
        named = {
            typed.rstrip("."): f"{number:02}"
            for number, row in rows
            for word in forms(row.values())
            for typed in _as_typed(word)
        }
        return seq(mapping(named | self.pairs("month")), maybe(mapping({".": ""})))
