"""The names that every pattern can use. docs/patterns.md lists them."""

from collections.abc import Callable, Iterable, Iterator
from functools import cache
from typing import TypeAlias

import regex

from textnorm.core.words import LETTER
from textnorm.fst.build import DIGIT, Context, Fst, inputs, join, mapping, one_of, repeat, seq, text, unpacked, without
from textnorm.fst.build.builders import ANY_BYTE, Piece
from textnorm.fst.build.unicode import ANY_SYMBOLS
from textnorm.grammar import compounds, digits, edges
from textnorm.grammar.abbreviations import abbreviations, spacings
from textnorm.grammar.alphabet import Alphabet, capitalized, in_any_case
from textnorm.grammar.features import Features
from textnorm.grammar.language import Language, Unit
from textnorm.grammar.numerals import cardinal, ordinal
from textnorm.grammar.sharing import once
from textnorm.grammar.tables import SHARED, forms_in

# A machine, strings to accept, or pairs of strings to read and write
Result: TypeAlias = Piece | Iterable[str] | Iterable[tuple[str, str]]
_LETTERS = regex.compile(f"{LETTER}+", regex.V1)


def outputs(machine: Piece) -> Fst:
    return inputs(unpacked(text(machine)).invert())


def _strings(machine: Piece) -> list[str]:
    return list(inputs(text(machine)).paths().istrings())


def _with_capital(machine: Piece, alphabet: Alphabet) -> Fst:
    capital = mapping((each, capitalized(each)) for each in [*alphabet.letters, *alphabet.capitals])
    return unpacked(text(machine)) @ seq(capital, repeat(ANY_BYTE, 0))


def _with_digits(shape: Fst, least: int, most: int) -> Fst:
    other = repeat(edges.NOT_DIGIT, 0)
    return (shape @ seq(other, repeat(seq(DIGIT, other), least, most)).optimize()).optimize()


def _by_longest_ending(stem: Fst, endings: tuple[str, ...], rivals: tuple[str, ...]) -> Fst:
    def longer(ending: str) -> Fst:
        return seq(stem, one_of(each for each in rivals if each != ending and each.endswith(ending)))

    return one_of(without(seq(stem, ending), longer(ending)) for ending in endings)


# These depend on neither the language nor the form.
FUNCTIONS: dict[str, Piece | Callable[..., Result]] = {
    "_": edges.GAP,
    "^": edges.WORD_START,
    "$": edges.WORD_END,
    "line": edges.LINE_EDGE,
    "tab": "\t",
    "return": "\r",
    "byte-order-mark": "\ufeff",
    "nothing": Fst(),
    "anything": ANY_SYMBOLS,
    "byte": ANY_BYTE,
    "digit": DIGIT,
    "any-letter": edges.ANY_LETTER,
    "latin-letter": edges.LATIN_LETTER,
    "other-digit": digits.other_digits,
    "fraction-sign": digits.fraction_signs,
    "falling": digits.falling,
    "integer": digits.integer,
    "grouped": lambda separator, *counts: one_of(digits.grouped(each, *counts) for each in _strings(separator)),
    "roman": lambda numbers: digits.any_roman(map(int, _strings(numbers))),
    "with-digits": _with_digits,
    "join": join,
    "input": lambda machine: inputs(text(machine)),
    "output": outputs,
    "typed-ending": compounds.typed_endings,
    "any-case": lambda words: one_of(in_any_case(_strings(words))),
    "top-level-domain": lambda: one_of(SHARED.listed("addresses", "top-level domain")),
}


class BuiltInNames:
    """The names that read a language's tables. Each public method is one, and gets the form first."""

    def __init__(self, language: Language) -> None:
        self._language, self._tables, self._system = language, language.tables, language.system
        self.unused_places = {place for each in abbreviations(language) for place in each.places}
        alphabet = language.alphabet
        methods = {
            name.replace("_", "-"): getattr(self, name) for name in vars(BuiltInNames) if not name.startswith("_")
        }
        self.by_name: dict[str, Piece | Callable[..., Result | Context]] = {
            **{name: getattr(alphabet, name) for name in ("lower", "upper", "letter", "consonant")},
            "to-lower": alphabet.to_lower,
            "space": language.space,
            "point": language.point,
            "separator": one_of(list(language.separators)),
            **methods,
            **language.machines,
        }

    def capitalized(self, form: Features, machine: Piece) -> Result:
        return once(_with_capital, machine, self._language.alphabet)

    def cardinal(self, form: Features, written: Piece) -> Result:
        return cardinal(self._language, once(text, written), form)

    def ordinal(self, form: Features, written: Piece) -> Result:
        return ordinal(self._language, once(text, written), form)

    def prefix(self, form: Features, written: Piece) -> Result:
        return once(compounds.prefixes, self._language, once(text, written))

    def adjective(self, form: Features, *entries: str) -> Result:
        return [self._language.morphology.adjective(entry, form) for entry in entries]

    def count(self, form: Features) -> Result:
        return self._language.categories[form["count"]] if "count" in form else Fst()

    def number_word(self, form: Features) -> Iterator[str]:
        for each in self._system.forms(
            " ".join(name for name in ("case", *self._system.inherent) if name not in form), form
        ):
            for value, words in self._language.numerals(each).items():
                if "count" not in form or once(_accepts, self._language.categories[form["count"]], str(value)):
                    yield words[0]

    def say(self, form: Features, role: str, otherwise: Piece | None = None) -> Result:
        """Without the word there is no rule, since one that dropped a sign in silence could change a value."""
        if self._tables.word(role):
            return self._language.say(role)
        return [] if otherwise is None else otherwise

    def lead(self, form: Features, role: str) -> Result:
        return self._language.say(role).lstrip() if self._tables.word(role) else []

    def _listed(self, form: Features, roles: tuple[str, ...]) -> Iterator[str]:
        for row in self._tables.rows("words") + self._tables.rows("capitals"):
            role, _, value = row["role"].partition(".")
            if role in roles and self._system.forms(value)[0].agrees(form):
                yield from (word.replace("_", " ") for word in row["words"].split())

    def list(self, form: Features, *roles: str) -> Result:
        return [(word.partition("=")[0], word.rpartition("=")[2]) for word in self._listed(form, roles)]

    def words(self, form: Features, *roles: str) -> Result:
        return in_any_case(self._listed(form, roles))

    def lemmas(self, form: Features, *roles: str) -> Result:
        nouns = map(self._language.morphology.word, self._listed(form, roles))
        return [noun.inflected(form) for noun in nouns if noun.features.agrees(form)]

    def table(self, form: Features, name: str, source: str, target: str = "") -> Iterator[tuple[str, str]]:
        for number, row in enumerate(self._tables.rows(name), 1):
            for each in forms_in(
                self._language.morphology.inflect(str(number) if source == "row" else row[source], form)
            ):
                if new := self._language.morphology.inflect(row[target], form) if target else each:
                    yield each, new

    def symbol(self, form: Features, *places: str) -> Result:
        return [(row["symbol"], row["reading"]) for row in self._tables.rows("symbols") if row["where"] in places]

    def noun(self, form: Features, *roles: str) -> Result:
        return self._nouns(form.only(("case", "number", *self._system.inherent)), roles)

    @cache  # noqa: B019 - the names live as long as the process
    def _nouns(self, form: Features, roles: tuple[str, ...]) -> Fst:
        nouns = map(self._language.morphology.word, self._tables.listed("nouns", *roles))
        return one_of(
            spelling
            for noun in nouns
            if noun.features.agrees(form)
            for (case, number), spellings in noun.forms.items()
            if form.get("case", case) == case and form.get("number", number) == number
            for spelling in spellings
        )

    def endings(self, form: Features, *columns: str) -> tuple[str, ...]:
        rows = self._tables.rows("endings")
        fitting = [row for row in rows if (self._system.of_row(row) | self._system.checked(row)).agrees(form)]
        return tuple(ending for row in fitting for column in columns for ending in row[column].split())

    def by_ending(self, form: Features, stem: Fst, column: str) -> Result:
        rivals = self.endings(Features(number=form.get("number", "sg")), "sure", "doubtful")
        return once(_by_longest_ending, stem, self.endings(form, column), rivals)

    def unit(self, form: Features, *uses: str) -> Result:
        units = [unit for unit in self._language.units if "currency" in unit.features or "currency" not in form]
        if "twice" in uses:
            units = [unit._replace(written=list(_with_names(unit)), use=[*unit.use, "twice"]) for unit in units]
        return _readings(units, form, uses)

    def scale(self, form: Features, column: str = "written") -> Result:
        scales = self._language.scales.values()
        return _readings([each._replace(written=forms_in(each.row.get(column, ""))) for each in scales], form, ())

    def coin(self, form: Features) -> Result:
        units = [unit for unit in self._language.units if unit.features.get("currency") == form.get("currency")]
        coins = map(self._language.coin, units)
        return [coin.inflected(form) for coin in coins if coin and coin.features.agrees(form)]

    def abbreviation(self, form: Features, *places: str) -> Result:
        self.unused_places -= set(places)
        readings: dict[str, str] = {}
        for each in abbreviations(self._language):
            edge = "open" if each.written[-1].isalnum() else "dotted"
            is_wanted = form.get("edge", edge) == edge and (not places or set(places) & set(each.places))
            if is_wanted and (reading := each.reading(self._language, form)):
                readings.setdefault(each.written, reading)
        return [(typed, reading) for written, reading in readings.items() for typed in spacings(written)]


def _accepts(acceptor: Fst, string: str) -> bool:
    return bool((text(string) @ acceptor).num_states())


def _with_names(unit: Unit) -> Iterator[str]:
    """Yields a unit's signs followed by its name, or by the first or last word of a name of two."""
    names = sorted(unit.noun.usual_forms)
    names += [word for name in names if name.count(" ") == 1 for word in name.split()]
    for written in unit.written:
        # People repeat only signs, and patterns/repeats.tsv reads currencies with far fewer states.
        if not written[0].isalpha() and "currency" not in unit.features:
            yield from (f"{written} {name}" for name in names)


def _readings(units: Iterable[Unit], form: Features, uses: tuple[str, ...]) -> Iterator[tuple[str, str]]:
    for unit in units:
        if unit.features.agrees(form):
            for written in unit.written:
                has = {*unit.use, *_looks(written), *["coin"] * bool(unit.row.get("coin"))}
                if all((use.removeprefix("!") in has) != use.startswith("!") for use in uses):
                    yield from ((typed, unit.noun.inflected(form)) for typed in spacings(written))


@cache
def _looks(written: str) -> list[str]:
    """A sign, or a code in capitals, may lead its number."""
    looks = {
        "letters": _LETTERS.fullmatch(written),
        "sign": not any(map(str.isalpha, written)),
        "leading": written.isupper() or not written.rstrip(".").isalpha(),
    }
    return [name for name, holds in looks.items() if holds]
