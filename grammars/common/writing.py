"""The written task for a language that has the shared tables."""

from collections.abc import Iterator

from textnorm.fst.build import (
    DIGIT,
    Fst,
    Rule,
    cross,
    delete,
    inputs,
    join,
    mapping,
    maybe,
    one_of,
    repeat,
    seq,
    without,
)

from .addresses import TOP_LEVEL_DOMAINS, address_signs
from .inverse import Inverse, lower
from .language import Language
from .latin import END, START
from .tables import Row, forms_in
from .tiers import CERTAIN, SPECIFIC

_MAIL_HOSTS = ["gmail", "g mail", "hotmail", "outlook", "yahoo", "icloud", "gmx", "protonmail"]


def inverse_of(language: Language, whole: Fst, digit: Fst) -> Inverse:
    tables = language.tables
    gap = " " if language.space else maybe(" ")
    places = seq(cross(seq(gap, tables.word("point").lower(), gap), language.point), join(digit, delete(gap)))
    large = [name for value, name in tables.names("cardinal").items() if value >= 100]
    scales = lower(large, *map(spoken_names, tables.rows("scales")))
    words = one_of(lower(tables.names("cardinal").values()), scales)
    one = sorted({word for form in language.forms for word in form.one.values()})
    minus = lower(tables.listed("words", "minus"))
    return Inverse(language.alphabet, whole, places.optimize(), minus, words, scales, one=one, gap=gap)


def spoken_names(row: Row) -> list[str]:
    return [row[column] for column in ("one", "many", "dative") if row.get(column)]


def either_spelling(name: str) -> set[str]:
    """Speech recognizers split prefixes off, and use either spelling."""
    split = {name.lower().replace(prefix, f"{prefix} ") for prefix in _PREFIXES} | {name.lower()}
    pairs = [("meter", "metre"), ("liter", "litre"), ("percent", "per cent")]
    return split | {each.replace(old, new) for each in split for pair in pairs for old, new in (pair, pair[::-1])}


_PREFIXES = ["kilo", "mega", "giga", "tera", "milli", "micro", "centi", "quadrat", "kubik"]


def unit_words(language: Language) -> Fst:
    rows = [*language.tables.rows("units"), *language.tables.rows("currencies")]
    return lower(*(spoken_names(row) for row in rows if "unwritten" not in row["use"]))


def rules(language: Language, inverse: Inverse, digit: Fst, *, sign_first: bool, tight: str = "%‰°") -> Iterator[Rule]:
    """`tight` are the signs that follow a number with no space."""
    tables = language.tables
    kept = {name.lower(): name for row in tables.rows("scales") if int(row["zeros"]) >= 6 for name in spoken_names(row)}
    scaled = inverse.scaled(kept, bool(language.space))
    yield from inverse.numbers(kept, round_numbers=bool(language.space))
    yield inverse.digit_string(digit)
    yield inverse.idioms(tables.listed("words", "idiom"), unit_words(language), lower([tables.word("point")]))

    def written(row: Row) -> str:
        form = forms_in(row["written"])[0]
        return form if form[0] in tight else f" {form}"

    def is_abbreviated(row: Row) -> bool:
        return not {"word", "unwritten"} & set(row["use"].split())

    units = [row for row in tables.rows("units") if is_abbreviated(row)]
    for kind in "percent", "measure":
        rows = [row for row in units if ("percent" in row["use"]) == (kind == "percent")]
        if names := {
            each: written(row) for row in rows for name in spoken_names(row) for each in either_spelling(name)
        }:
            yield from inverse.units(kind, names, scaled)
    # five to ten kilometers
    to = seq(lower([tables.word("to")]), inverse.gap, repeat(seq(inverse.words, inverse.gap)))
    yield inverse.before_words("measure", unit_words(language), 2 if language.space else 1)
    yield inverse.before_words("range", seq(to, unit_words(language)), 1)

    link = one_of(inverse.gap, seq(inverse.gap, lower(tables.listed("words", "and") or [""]), maybe(" ")))
    currencies = tables.rows("currencies")
    signs = {name.lower(): written(row) for row in currencies if is_abbreviated(row) for name in spoken_names(row)}
    if sign_first:
        name = seq(
            delete(" "), mapping((name, sign.lstrip() + " " * sign[-1].isalpha()) for name, sign in signs.items())
        )
        for rank, amount in enumerate([[scaled], [inverse.counting, inverse.fraction]]):
            order = (0, len(amount) + 1, *range(1, len(amount) + 1))
            yield inverse.rule(
                "money", "sum", inverse.sign, *amount, name, order=order, cost=SPECIFIC - 1 + rank, after=END
            )
    elif signs:
        yield from inverse.units("money", signs, scaled)
    for row in currencies:
        if row["coin"]:
            sign = forms_in(row["written"])[0] if language.space else row["one"]
            coins = lower([row["coin"], row["coins"] or row["coin"]])
            yield inverse.sums(
                sign if sign_first else f" {sign}",
                lower(spoken_names(row)),
                coins,
                language.point,
                link,
                first=sign_first,
            )


def address_rules(language: Language, digit: Fst) -> Iterator[Rule]:
    """In "look at example dot com", only the host is an address."""
    letter = language.alphabet.lower
    signs = {name.lower(): sign for sign, name in address_signs(language.tables).items()}
    signs |= {"slash": "/"}

    def sign(*wanted: str) -> Fst:
        return mapping((f" {name} ", each) for name, each in signs.items() if each in wanted)

    word = without(language.alphabet.word, letter, one_of(list(signs)), inputs(digit))
    spelled = join(
        one_of(letter, digit @ without(repeat(DIGIT), "0"), cross(language.tables.names("cardinal")[0], "0")),
        delete(" "),
    )
    run = one_of(word, spelled)
    ending = one_of(TOP_LEVEL_DOMAINS) @ repeat(letter)
    known = seq(sign("."), one_of(word, spelled) @ ending)
    host = seq(join(run, sign(".", "-")), known, maybe(sign("."), run @ repeat(letter, 2, 2)))
    scheme = seq(
        run @ one_of("http", "https"),
        sign(":"),
        mapping((f"{name} {name} ", "//") for name, each in signs.items() if each == "/"),
    )
    yield Rule(
        "electronic",
        "web",
        [maybe(scheme), host, repeat(seq(sign("/"), join(run, sign(".", "-", "_"))), 0)],
        before=START,
        after=END,
        cost=CERTAIN,
    )
    sure = one_of(seq(run, repeat(seq(sign(".", "-", "_"), run))), spelled)
    mail_host = seq(mapping((name, name.replace(" ", "")) for name in _MAIL_HOSTS), known)
    for mailbox, where in (sure, one_of(host, mail_host)), (word, mail_host):
        yield Rule("electronic", "e-mail", [mailbox, sign("@"), where], before=START, after=END, cost=CERTAIN)
