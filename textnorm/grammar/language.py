"""What a language declares."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import KW_ONLY, dataclass, field
from functools import cached_property
from operator import add
from typing import NamedTuple, TypeAlias

from textnorm.fst.build import Context, Fst, NumberNames
from textnorm.grammar.alphabet import Alphabet
from textnorm.grammar.features import Features, FeatureSystem
from textnorm.grammar.morphology import Morphology, Noun
from textnorm.grammar.plurals import categories
from textnorm.grammar.tables import Row, Tables, forms_in

MOST_DIGITS = 18
# Takes a machine that reads numbers and writes their digits, and returns one that writes their names.
Namer: TypeAlias = Callable[[Fst], Fst]
Numerals: TypeAlias = Callable[["Language", Features], Namer | NumberNames]
# The features that the shared patterns use to tell rules apart
_STRUCTURE = {
    "number": "sg pl",
    "shape": "amount whole decimal range from-to fraction mixed",
    "use": "bare",
    "edge": "dotted open",
    "mark": "slash hyphen dot",
}
# The options of every language, the default first. Their rules are in patterns/options.tsv.
_SHARED_OPTIONS = {
    "codes": ["auto", "digits", "spell", "leave"],
    "initials": ["auto", "spell", "leave"],
    "addresses": ["auto", "spell", "leave"],
    "long-numbers": ["auto", "digits", "leave"],
}


class Unit(NamedTuple):
    """A row of units.tsv, currencies.tsv or scales.tsv."""

    written: list[str]
    noun: Noun
    features: Features
    use: list[str]
    row: Row

    @property
    def kind(self) -> str:
        return kind_of(self.features)


def kind_of(form: Features) -> str:
    """Returns the class of the edits that read a group of units."""
    return form["group"] if form.get("group") in ("money", "percent") else "measure"


@dataclass(frozen=True, eq=False)
class Language:
    """Args:
    name: The language's name in English.
    cardinal, ordinal: Return the names of numbers in one form. They are called once for each distinct form.
    features: Each feature's values, separated by spaces, the default first. The context of a phrase decides its
        `case`. Every other feature belongs to a noun, like gender and animacy.
    pattern_features: More features, in the same notation, by which the language's own patterns tell rules apart.
        `number` may be given here, with more values after `sg pl`.
    plural: CLDR's rule for each plural category. The first that fits wins.
    options: The values that users can choose among, the default first. Patterns use them like features.
        The options that every language has are added to these.
    join: Puts an ending on a stem, with any change of sounds.
    machines: Those that patterns can name. A function gets the form, then the pattern's arguments. It returns
        a machine, a context or strings.
    point: The decimal separator.
    separators: Each sign that may separate groups of three digits.
    space: What stands between two words.
    cased: Whether the script has capitals.
    legacy_encoding: The commonest encoding before UTF-8.
    """

    name: str
    tables: Tables
    alphabet: Alphabet
    cardinal: Numerals
    _: KW_ONLY
    ordinal: Numerals | None = None
    features: Mapping[str, str] = field(default_factory=dict)
    pattern_features: Mapping[str, str] = field(default_factory=dict)
    plural: Mapping[str, str] = field(default_factory=lambda: {"one": "i = 1 and v = 0", "other": ""})
    options: Mapping[str, Sequence[str]] = field(default_factory=dict)
    join: Callable[[str, str], str] = add
    machines: Mapping[str, Fst | Callable[..., Fst | Context | Iterable[str]]] = field(default_factory=dict)
    point: str = "."
    separators: str = ","
    space: str = " "
    cased: bool = True
    legacy_encoding: str = ""

    def __post_init__(self) -> None:
        options = dict(self.options)
        for name, values in _SHARED_OPTIONS.items():
            options[name] = list(dict.fromkeys([*options.get(name, ()), *values]))
        object.__setattr__(self, "options", options)

    @cached_property
    def system(self) -> FeatureSystem:
        groups = ["measure", "percent", "money", *(row.get("group") for row in self.tables.rows("units"))]
        declared = {"case": "uninflected", **self.features, **_STRUCTURE, **self.pattern_features}
        values = {name: each.split() for name, each in declared.items()} | {
            "count": list(self.plural),
            "group": [group for group in dict.fromkeys(groups) if group],
            "currency": [f"currency-{index}" for index, _ in enumerate(self.tables.rows("currencies"))],
        }
        own = {name: [v for v in each if v not in _SHARED_OPTIONS.get(name, ())] for name, each in self.options.items()}
        values |= {name: each for name, each in own.items() if each}
        return FeatureSystem(values, [name for name in self.features if name != "case"], self.options)

    @cached_property
    def morphology(self) -> Morphology:
        return Morphology(self.tables, self.system, self.join)

    @cached_property
    def categories(self) -> dict[str, Fst]:
        """The numerals of each plural category, with a dot as their decimal separator."""
        return categories(self.plural)

    def _unit(self, row: Row, **features: str) -> Unit:
        noun = self.morphology.noun(row)
        return Unit(forms_in(row["written"]), noun, noun.features | features, row.get("use", "").split(), row)

    @cached_property
    def units(self) -> list[Unit]:
        """The units, then the currencies."""
        units = [
            self._unit(row, group=row.get("group") or ("percent" if "percent" in row.get("use", "") else "measure"))
            for row in self.tables.rows("units")
        ]
        currencies = zip(self.tables.rows("currencies"), self.system.values["currency"], strict=True)
        return units + [self._unit(row, group="money", currency=name) for row, name in currencies]

    @cached_property
    def scales(self) -> dict[int, Unit]:
        """The nouns for a million and the like, by their count of zeros."""
        return {int(row["zeros"]): self._unit(row) for row in self.tables.rows("scales")}

    def coin(self, currency: Unit) -> Noun | None:
        coin = currency.row.get("coin", "")
        columns = {"reading": coin} if "{" in coin else {"one": coin, "many": currency.row.get("coins", "")}
        return self.morphology.noun(columns) if coin else None

    def numerals(self, form: Features) -> dict[int, list[str]]:
        """Returns the cardinals of numbers.tsv in one form: the column of its case, in the rows that agree."""
        case = form.get("case", self.system.values["case"][0])
        rows = [row for row in self.tables.rows("numbers") if self.system.checked(row).agrees(self.system.of_row(form))]
        return {int(row["value"]): forms_in(row.get("cardinal") or row[case]) for row in rows}

    @cached_property
    def number_words(self) -> dict[str, int | str]:
        """The value of each word in numbers.tsv and scales.tsv, and the words for the point and the minus."""
        values: dict[str, int | str] = {}
        for row in self.tables.rows("numbers"):
            cells = (cell for column, cell in row.items() if column not in ("value", *self.features))
            values |= {word.lower(): int(row["value"]) for cell in cells for word in forms_in(cell)}
        for zeros, scale in self.scales.items():
            values |= {word.lower(): 10**zeros for word in scale.noun.usual_forms}
        return values | {self.tables.word("point").lower(): ".", self.tables.word("minus"): "-"}

    def say(self, role: str) -> str:
        """Returns a word of words.tsv, ready to stand between two others."""
        word = self.tables.word(role)
        return f"{self.space}{word}{self.space}" if word else self.space
