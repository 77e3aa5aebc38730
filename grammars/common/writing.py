"""These call `textnorm.grammar.written`."""

from collections.abc import Iterable
from dataclasses import replace

from textnorm.fst.build import Fst, Rule
from textnorm.grammar import addresses, writing

from .inverse import Inverse
from .language import Language


def inverse_of(language: Language, whole: Fst, digit: Fst) -> Inverse:
    machines = writing.inverse_of(language.declared, whole, digit)
    return Inverse(**vars(machines), equivalents=writing.any_case(language.alphabet))


def rules(language: Language, inverse: Inverse, digit: Fst, *, sign_first: bool, tight: str = "%‰°") -> Iterable[Rule]:
    machines = replace(inverse, digit=digit)
    return writing.written(language.declared, (), machines, sign_first=sign_first, tight=tight).rules


def address_rules(language: Language, digit: Fst) -> Iterable[Rule]:
    return addresses.address_rules(language.declared, digit)


def unit_words(language: Language) -> Fst:
    return writing.unit_words(language.declared)
