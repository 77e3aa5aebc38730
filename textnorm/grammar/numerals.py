"""A language's names of numbers, in any form."""

from functools import cache

from textnorm.core.errors import GrammarError
from textnorm.fst.build import Fst, NumberNames
from textnorm.grammar.digits import named
from textnorm.grammar.features import Features
from textnorm.grammar.language import Language, Namer, Numerals
from textnorm.grammar.sharing import once


def cardinal(language: Language, written: Fst, form: Features) -> Fst:
    """Returns the machine that names the numbers that `written` reads. `written` must write bare digits."""
    form = language.morphology.counted(form, "numeral") if "count" in form else form
    kept = {"count": form["count"]} if "count" in form else {}
    return once(_namer(language, language.cardinal, _complete(language, form) | kept), written)


def ordinal(language: Language, written: Fst, form: Features) -> Fst:
    if language.ordinal is None:
        raise GrammarError(f"{language.name} declares no ordinals. Give its Language an ordinal function.")
    return once(_namer(language, language.ordinal, _complete(language, form, "number", *language.options)), written)


def _complete(language: Language, form: Features, *others: str) -> Features:
    """Returns the features that a numeral can show, each with its default if the form leaves it out."""
    values = language.system.values
    return Features({name: form.get(name, values[name][0]) for name in ("case", *language.system.inherent, *others)})


@cache
def _namer(language: Language, numerals: Numerals, form: Features) -> Namer:
    names = numerals(language, form)
    if not isinstance(names, NumberNames):
        return names
    if 0 not in language.numerals(form):
        raise GrammarError(f"{language.tables.folder / 'numbers.tsv'} has no word for 0. Add a row for it.")
    return once(named, names, language.numerals(form)[0][0])
