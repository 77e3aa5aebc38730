"""The written task. It accepts every form of a number or a unit, in capitals too."""

import unicodedata
from collections.abc import Iterable, Iterator

from textnorm.fst.build import Fst, Grammar, Rule, cross, delete, join, mapping, maybe, one_of, repeat, seq
from textnorm.fst.build.builders import ANY_BYTE
from textnorm.grammar.alphabet import Alphabet
from textnorm.grammar.costs import SPECIFIC, USUAL
from textnorm.grammar.digits import between, digits, integer
from textnorm.grammar.edges import END
from textnorm.grammar.guards import guard_rules
from textnorm.grammar.inverse import OPTIONS, Inverse, invert_lowercase, lower
from textnorm.grammar.language import MOST_DIGITS, Language, Unit
from textnorm.grammar.numerals import cardinal
from textnorm.grammar.separators import with_separators


def written(
    language: Language,
    own: Iterable[Rule] = (),
    inverse: Inverse | None = None,
    *,
    sign_first: bool = False,
    tight: str = "%‰°",
) -> Grammar:
    """Returns the grammar that writes a language's number words as digits and signs.

    Args:
        own: Rules for what the language alone has, such as dates.
        inverse: The number machines, where speech has more ways to say a number than the spoken task writes.
        sign_first: Whether every currency's sign stands before its number. Otherwise those of the use `first` do.
        tight: The signs that follow a number with no space.
    """
    inverse = inverse or inverse_of(language)
    moved = [unit for unit in language.units if unit.kind == "money" and (sign_first or "first" in unit.use)]
    rules = [*_numbers(language, inverse), *_quantities(language, inverse, moved, tight), *own]
    rules += guard_rules(language, inverse, lower(*(unit.noun.usual_forms for unit in moved)))
    return Grammar(
        language.name,
        list(with_separators(language, inverse, rules)),
        equivalents=any_case(language.alphabet),
        options=OPTIONS,
        legacy_encoding=language.legacy_encoding,
    )


def _in_any_form(language: Language, numbers: Fst, features: str = "case agreement") -> Fst:
    machines = (cardinal(language, numbers, form) for form in language.system.forms(features))
    return one_of(map(invert_lowercase, {id(each): each for each in machines}.values()))


def with_variants(language: Language, machine: Fst, role: str = "variant") -> Fst:
    """Lets a machine also read the everyday forms of number words that heard.tsv lists."""
    variants = [(said, usual) for pair in language.tables.listed("heard", role) for said, usual in [pair.split("=")]]
    return (repeat(one_of(ANY_BYTE, mapping(variants))) @ machine).optimize() if variants else machine


def inverse_of(language: Language, whole: Fst | None = None, digit: Fst | None = None) -> Inverse:
    """Returns the number machines of a language. By default, `whole` and `digit` invert those of the spoken task."""
    tables, forms = language.tables, language.system.forms("case agreement")
    whole = _in_any_form(language, integer(MOST_DIGITS)) if whole is None else whole
    digit = _in_any_form(language, integer(1), "") if digit is None else digit
    gap = " " if language.space else maybe(" ")
    whole = with_variants(language, whole)
    # Places are said one by one, or as a number: point seven five, point seventy five.
    tens = seq(repeat(seq(digit @ "0", delete(gap)), 0), whole @ between(10, 99))
    places = seq(
        cross(seq(gap, tables.word("point").lower(), gap), language.point), one_of(join(digit, delete(gap)), tens)
    )
    names = [(value, name) for form in forms for value, each in language.numerals(form).items() for name in each]
    nouns = {zeros: scale.noun.usual_forms for zeros, scale in language.scales.items()}
    scales = lower((name for value, name in names if value >= 100), *nouns.values())
    one = _in_any_form(language, one_of("1"), "case agreement one" if "one" in language.plural else "")
    return Inverse(
        whole,
        digit,
        places.optimize(),
        lower(tables.listed("words", "minus")),
        one_of(lower(name for _, name in names), scales),
        scales,
        one=list(one.paths().istrings()),
        kept_scales={name.lower(): name for zeros, each in nouns.items() if zeros >= 6 for name in each},
        round_numbers=bool(language.space),
        gap=gap,
    )


def spoken_names(language: Language, unit: Unit) -> set[str]:
    """Returns a unit's forms in lower case. Speech recognizers split prefixes off, and use either spelling."""
    names = {name.lower() for name in unit.noun.usual_forms}
    names |= {name.replace(each, f"{each} ") for name in names for each in language.tables.listed("words", "prefix")}
    return _respelled(language, names)


def _respelled(language: Language, names: set[str]) -> set[str]:
    pairs = [pair.split("=") for pair in language.tables.listed("words", "respelling")]
    pairs += map(list, language.tables.respelled.items())
    return names | {name.replace(old, new) for name in names for pair in pairs for old, new in (pair, pair[::-1])}


def unit_words(language: Language) -> Fst:
    return lower(*(unit.noun.usual_forms for unit in language.units if "unwritten" not in unit.use))


def _numbers(language: Language, inverse: Inverse) -> Iterator[Rule]:
    yield from inverse.numbers()
    yield inverse.digit_string()
    yield inverse.digit_groups()
    yield from inverse.spelled_decimals(unit_words(language))
    if point := language.tables.word("version point").lower():
        field = (inverse.whole @ digits(1, 4)).optimize()
        later = seq(cross(seq(inverse.gap, point, inverse.gap), "."), field)
        # With one point, it is a decimal if the same word serves both.
        least = 2 if point == language.tables.word("point").lower() else 1
        yield inverse.rule("decimal", "version", field, later, *[later] * (least - 1), maybe(later), cost=USUAL + 2)
        spelled = (join(inverse.digit, delete(inverse.gap)) @ digits(1, 3)).optimize()
        octet = seq(cross(seq(inverse.gap, point, inverse.gap), "."), spelled)
        yield inverse.rule("decimal", "fields", spelled, octet, octet, octet, cost=USUAL + 3)
    if idioms := language.tables.listed("words", "idiom"):
        yield inverse.idioms(idioms, unit_words(language), lower([language.tables.word("point")]))


def _quantities(language: Language, inverse: Inverse, moved: list[Unit], tight: str) -> Iterator[Rule]:
    def symbol(unit: Unit) -> str:
        sign = unit.written[0]
        return _leading(unit) if unit in moved else " " * (sign[0] not in tight) + sign

    def symbols(units: Iterable[Unit]) -> dict[str, str]:
        """Of two units with one name, the first is written."""
        usable = [unit for unit in units if not {"word", "unwritten"} & set(unit.use)]
        return {name: symbol(unit) for unit in reversed(usable) for name in spoken_names(language, unit)}

    for kind in "percent", "measure", "money":
        if names := symbols(unit for unit in language.units if unit.kind == kind and unit not in moved):
            yield from inverse.units(kind, names)
    if (units := unit_words(language)).num_states():
        yield inverse.before_words("measure", units, 2 if language.space else 0)
        if to := language.tables.word("to"):  # five to ten kilometers
            rest = seq(to.lower(), inverse.gap, repeat(seq(inverse.words, inverse.gap)), units)
            yield inverse.before_words("range", rest, 1)
    if signs := symbols(moved):
        name = seq(delete(" "), mapping(signs))
        amounts = {SPECIFIC: [inverse.counting, inverse.fraction]}
        for cost, amount in (amounts | ({SPECIFIC - 1: [inverse.scaled]} if inverse.kept_scales else {})).items():
            order = (0, len(amount) + 1, *range(1, len(amount) + 1))
            yield inverse.rule("money", "sum", inverse.sign, *amount, name, order=order, cost=cost, after=END)
    yield from _with_coins(language, inverse, moved)


def _leading(currency: Unit) -> str:
    sign = currency.written[0]
    return sign + " " * (sign[-1].isalpha() or "apart" in currency.use)


def _with_coins(language: Language, inverse: Inverse, moved: list[Unit]) -> Iterator[Rule]:
    conjunction = lower(language.tables.listed("words", "and", "heard and") or [""])
    link = one_of(inverse.gap, seq(inverse.gap, conjunction, maybe(" ")))
    for unit in language.units:
        if coin := language.coin(unit):
            sign = unit.written[0] if language.space else unit.noun.inflected({})
            names, coins = (lower(_respelled(language, set(each.usual_forms))) for each in (unit.noun, coin))
            first = unit in moved
            sign = sign + " " * ("apart" in unit.use) if first else f" {sign}"
            yield inverse.sums(sign, names, coins, language.point, link, first=first)


def any_case(alphabet: Alphabet) -> dict[str, list[str]]:
    """A letter may be a capital, decomposed or case-folded. A hyphen between number words reads as a space."""
    forms = {
        letter: {
            unicodedata.normalize(form, each)
            for each in (letter, letter.upper(), letter.casefold())
            for form in ("NFC", "NFD")
        }
        for letter in alphabet.letters
    }
    others = {letter: sorted(typed - {letter}) for letter, typed in forms.items()}
    return others | {" ": ["-", "\u2010", "\u2011", "\u00a0", "\u202f"]}
