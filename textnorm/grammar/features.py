"""Grammatical features, such as case and gender, and the cells of a table that select among their values."""

from collections.abc import Container, Iterator, Mapping, Sequence
from functools import cache
from itertools import product

from textnorm.core.errors import GrammarError, unknown


class Features(Mapping[str, str]):
    """A value for each of some features. A feature that is left out may have any value."""

    def __init__(self, values: Mapping[str, str] | None = None, /, **more: str) -> None:
        self._values = {**(values or {}), **more}
        self._hash = hash(frozenset(self._values.items()))

    def __getitem__(self, feature: str) -> str:
        return self._values[feature]

    def __iter__(self) -> Iterator[str]:
        return iter(self._values)

    def __len__(self) -> int:
        return len(self._values)

    def __hash__(self) -> int:
        return self._hash

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Features) and self._values == other._values

    def __repr__(self) -> str:
        return f"Features({self._values})"

    def __or__(self, other: Mapping[str, str]) -> "Features":
        return Features({**self._values, **other})

    def agrees(self, other: "Features") -> bool:
        """Returns whether no feature has a different value in the two."""
        return all(other.get(feature, value) == value for feature, value in self._values.items())

    def only(self, features: Container[str]) -> "Features":
        return Features({name: value for name, value in self._values.items() if name in features})

    def without(self, *features: str) -> "Features":
        return Features({name: value for name, value in self._values.items() if name not in features})


class FeatureSystem:
    """The features of one language. A value belongs to one feature, so a cell can name it alone.

    Args:
        values: Each feature's values, the default first.
        inherent: The features that belong to a noun itself, and that a numeral takes from it.
        qualified: More features, whose values need not be unique. A cell names one as `feature=value`.
    """

    def __init__(
        self,
        values: Mapping[str, Sequence[str]],
        inherent: Sequence[str],
        qualified: Mapping[str, Sequence[str]] | None = None,
    ) -> None:
        self.values, self.inherent = {**values, **(qualified or {})}, inherent
        self._features = {"agreement": list(inherent)} | {name: [name] for name in values}
        self._values = {"base": ("case", values["case"][0])}
        for feature, choices in values.items():
            for value in choices:
                if value in self._values or value in self._features:
                    raise GrammarError(f"the value {value!r} of the feature {feature!r} is taken. Rename it.")
                self._values[value] = feature, value
        self._values |= {f"{name}={value}": (name, value) for name, each in (qualified or {}).items() for value in each}

    def of_row(self, row: Mapping[str, str]) -> Features:
        """Returns a noun's inherent features from their columns. An empty cell gives the default."""
        return self.checked({name: row.get(name) or self.values[name][0] for name in self.inherent})

    def checked(self, row: Mapping[str, str]) -> Features:
        """Returns the features that a row fills in."""
        found = {name: row[name] for name in self.values if row.get(name)}
        for name, value in found.items():
            if value not in self.values[name]:
                raise GrammarError(str(unknown(name, value, self.values[name])))
        return Features(found)

    @cache  # noqa: B019 - the features live as long as the process
    def _parsed(self, cell: str) -> tuple[dict[str, list[str]], dict[str, list[str]]]:
        """Returns the values that a cell asks for, and those that it refuses with a `!`."""
        wanted: dict[str, list[str]] = {}
        refused: dict[str, list[str]] = {}
        for word in cell.split():
            name = word.removeprefix("!")
            if name in self._features:
                pairs = [(feature, value) for feature in self._features[name] for value in self.values[feature]]
            elif name in self._values:
                pairs = [self._values[name]]
            else:
                raise GrammarError(str(unknown("feature or value", name, [*self._features, *self._values])))
            for feature, value in pairs:
                (wanted if name == word else refused).setdefault(feature, []).append(value)
        return wanted, refused

    def named_in(self, cell: str) -> set[str]:
        return set().union(*self._parsed(cell))

    @cache  # noqa: B019
    def fits(self, form: Features, cell: str) -> bool:
        wanted, refused = self._parsed(cell)
        return all(form.get(name) in values for name, values in wanted.items()) and not any(
            form.get(name) in values for name, values in refused.items()
        )

    def forms(self, cell: str, start: Features | None = None) -> list[Features]:
        """Returns `start` with each combination of a cell's values. A feature that is refused whole is taken out."""
        wanted, refused = self._parsed(cell)
        choices = {
            name: [value for value in wanted.get(name, self.values[name]) if value not in refused.get(name, ())]
            for name in wanted | refused
        }
        rest = (start or Features()).without(*choices)
        names = [name for name in choices if choices[name]]
        return [rest | dict(zip(names, values, strict=True)) for values in product(*map(choices.__getitem__, names))]
