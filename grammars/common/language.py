"""A language that lists its forms, where a `textnorm.grammar.Language` declares features."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import KW_ONLY, dataclass
from functools import cached_property
from typing import NamedTuple

from textnorm import grammar
from textnorm.fst.build import DIGIT, Context, Fst, Rule, cross, one_of
from textnorm.grammar.edges import END, NOT_DIGIT
from textnorm.grammar.evaluation import patterns_of
from textnorm.grammar.language import MOST_DIGITS as MOST_DIGITS
from textnorm.grammar.language import Namer as Namer
from textnorm.grammar.speech import negative
from textnorm.grammar.tables import Row

AFTER_DIGITS = Context(NOT_DIGIT)
_PATTERNS = {"integer": "written-integer", "digit": "one-digit", "modest": "below-billion"}


class Form(NamedTuple):
    """One way to say a quantity: the word for 1 by gender, the unit's column after other numbers, and the contexts."""

    name: str
    one: Mapping[str, str]
    column: str = "many"
    before: Context = Context()
    after: Context = END


@dataclass(frozen=True, eq=False)
class _TablesByCase(grammar.Tables):
    columns: Mapping[str, str] | None = None

    def rows(self, name: str) -> list[Row]:  # type: ignore[override]
        columns = (self.columns or {}).items() if name in ("units", "currencies", "scales") else ()
        return [row | {case: row.get(column, "") for case, column in columns} for row in super().rows(name)]


@dataclass(frozen=True, eq=False)
class Language:
    tables: grammar.Tables
    alphabet: grammar.Alphabet
    cardinal: Namer
    forms: Sequence[Form]
    _: KW_ONLY
    point: str = "."
    separators: str = ","
    space: str = " "

    @cached_property
    def declared(self) -> grammar.Language:
        """The same language, with a case for each form."""
        forms = {f"form-{form.name}": form for form in self.forms}

        def cardinal(language: grammar.Language, form: grammar.Features) -> Namer:
            one = forms[form["case"]].one.get(form["gender"].removesuffix("no-gender"))
            if form.get("count") != "one" or one is None:
                return self.cardinal
            return lambda written: written @ cross("1", one)

        def after(form: grammar.Features) -> Context:
            context = forms[form["case"]].after
            return Context(*context.cues, unless=one_of(DIGIT, [] if context.unless is None else context.unless))

        columns = {case: form.column for case, form in forms.items()}
        first = f'"1":"{self.forms[0].one[""]}" | (input(below-billion) - "1") @ below-billion'
        return grammar.Language(
            "",
            _TablesByCase(self.tables.folder, self.tables.respelled, columns=columns),
            self.alphabet,
            cardinal,
            features={"case": " ".join(forms), "gender": " ".join(["no-gender", *self.forms[0].one])},
            machines={
                "before-quantity": lambda form: forms[form["case"]].before,
                "after-quantity": after,
                "range-start": lambda form: patterns_of(self.declared).machine(first),
                "pause": one_of(", " if self.space else " "),
            },
            point=self.point,
            separators=self.separators,
            space=self.space,
        )

    def __getattr__(self, name: str) -> Fst:
        """`whole`, `digit_by_digit` and the like are patterns now."""
        if name not in (*_PATTERNS, "whole", "digit_by_digit", "digit_run", "places", "number", "to", "gap"):
            raise AttributeError(name)
        return patterns_of(self.declared).machine(_PATTERNS.get(name, name.replace("_", "-"))).copy()

    @property
    def number_words(self) -> dict[str, int | str]:
        return self.declared.number_words

    def say(self, role: str) -> str:
        return self.declared.say(role)

    def signed(self, rule: Rule) -> Iterator[Rule]:
        yield rule
        yield from negative(patterns_of(self.declared), rule)
